// Reads a long column in a random order.
#pragma once

#include <cstdint>

#include "grank/basics.hpp"

namespace grank {

/// How many rows ahead to ask for memory. That halves the time once a column outgrows the cache.
constexpr Index kLookAhead = 128;

/// out[p] = column[rows[p]]. It is static, since the kernels need a copy for each instruction set.
static inline void gather(const double* column, const std::int32_t* rows, Index n, double* out) {
  constexpr Index kCachedRows = 50'000;
  Index p = 0;
  for (; n > kCachedRows && p + kLookAhead < n; ++p) {
    __builtin_prefetch(column + rows[p + kLookAhead], 0, 2);
    out[p] = column[rows[p]];
  }
  for (; p < n; ++p) out[p] = column[rows[p]];
}

}  // namespace grank
