// Passes over long vectors.
#pragma once

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

struct Moments {
  double sum, squares, absolutes, low, high;
};

struct Vectors {
  /// out = base - sum_i weights[i] * columns[i]. A null base is zero, and out may be base.
  void (*subtract)(const double* base, const double* const* columns, const double* weights,
                   Index count, Index n, double* out);
  /// The same in single precision.
  void (*subtract_floats)(const float* base, const float* const* columns, const float* weights,
                          Index count, Index n, float* out);
  /// out[i] = columns[i] . vector.
  void (*dots)(const double* const* columns, Index count, const double* vector, Index n,
               double* out);
  /// The same, added to out.
  void (*add_dots)(const double* const* columns, Index count, const double* vector, Index n,
                   double* out);
  /// The sums, and the extremes, of (values - centre) * factor.
  Moments (*moments)(const double* values, Index n, double centre, double factor);
  /// The sum of min((a - b)^2, cap).
  double (*distance)(const double* a, const double* b, double cap, Index n);
  /// values = (values - centre) * factor.
  void (*rescale)(double* values, Index n, double centre, double factor);
  /// The sum of (2 i + 1 - n) * values[i]: for sorted values, their distances over all pairs.
  double (*pair_distances)(const double* values, Index n);
  /// Lists each i with |values[i]| + slack > share * limits[i], and returns their number.
  Index (*exceeding)(const double* values, const double* limits, Index n, double share,
                     double slack, Index* found);
};

inline const Vectors& vectors() { return select<Vectors>(); }

inline double dot(const double* a, const double* b, Index n) {
  double product = 0;
  vectors().dots(&a, 1, b, n, &product);
  return product;
}

}  // namespace grank::kernels
