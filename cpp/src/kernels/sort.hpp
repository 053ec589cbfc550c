#pragma once

#include <cstdint>

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

using Row = std::int32_t;

/// Ranges up to this length are spread over two buckets a key in one pass.
constexpr Index kSortLeaf = 16384;
constexpr Index kSortDepth = 24;

struct SortArrays {
  double* values;  ///< The keys in increasing order.
  Row* order;      ///< The row of each value.
  double* spare_values;
  Row* spare_order;
  std::uint16_t* buckets;
  Row* counts;  ///< kSortDepth * (2 * min(n, kSortLeaf) + 2) entries; the rest have n.
};

struct Sort {
  /// Sorts finite keys.
  void (*sort)(const double* keys, Index n, const SortArrays& arrays);
  /// Sorts keys that arrays.order nearly sorts already, or gives up and returns false.
  bool (*resort)(const double* keys, Index n, const SortArrays& arrays);
};

inline const Sort& sorting() { return select<Sort>(); }

}  // namespace grank::kernels
