// The passes of a simplex pivot that are not matrix-vector products.
#pragma once

#include "kernels/dense.hpp"

namespace grank::kernels {

/// The conditions |values[i] + step * rates[i]| <= (level + step * growth) * weights[i].
/// An infinite weight sets none.
struct MovingBounds {
  const double *values, *rates, *weights;
  Index count;
  double level, growth;
};

/// The first condition to fail, on the upper (1) or the lower (-1) side. The index is -1 for none.
struct Hit {
  Index index;
  double step, side;
};

struct Pivots {
  /// Ignores bounds that close in more slowly than `least_rate`. `scratch` has `count` values.
  Hit (*first_hit)(const MovingBounds& bounds, double least_rate, double* scratch);
  /// matrix -= left right'.
  void (*subtract_outer)(Block<double> matrix, const double* left, const double* right);
};

inline const Pivots& pivots() { return select<Pivots>(); }

}  // namespace grank::kernels
