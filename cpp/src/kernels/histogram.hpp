// Approximate ranks without a sort. Bins are equal in z / (1 + |z|), so that they cover any tails.
#pragma once

#include <cstdint>

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

struct Histogram {
  /// Replaces each value by its place on [0, bins), with z = value / scale, and counts its bin.
  void (*count)(double* values, Index n, double scale, Index bins, std::int32_t* counts);
  /// Reads `edges`, which has an entry for each boundary of a bin, linearly at these places.
  void (*interpolate)(const double* places, Index n, const double* edges, double* out);
};

inline const Histogram& histogram() { return select<Histogram>(); }

}  // namespace grank::kernels
