// The passes over a column that a graphical lasso makes after each of its lassos.
#pragma once

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

struct Relaxation {
  /// With the step target - gradient - column: the share of it, up to `most`, by which the column
  /// can overshoot and stay within `limits` of the target, give or take `slack`.
  double (*room)(const double* column, const double* target, const double* gradient,
                 const double* limits, double slack, double most, Index n);
  /// Moves the column by `length` times that step, and returns the step's sum of squares.
  double (*move)(double* column, const double* target, const double* gradient, double length,
                 Index n);
};

inline const Relaxation& relaxation() { return select<Relaxation>(); }

}  // namespace grank::kernels
