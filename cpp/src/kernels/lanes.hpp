// A register of numbers, for the files that are compiled once per instruction set.
#pragma once

#include <cstring>
#include <type_traits>

namespace grank::kernels {

#if defined(__AVX512F__)
constexpr int kLanes = 8;
#elif defined(__AVX2__)
constexpr int kLanes = 4;
#else
constexpr int kLanes = 2;
#endif

using Doubles = double __attribute__((vector_size(kLanes * sizeof(double))));
using Floats = float __attribute__((vector_size(sizeof(Doubles))));
template <class Real>
using Lanes = std::conditional_t<std::is_same_v<Real, double>, Doubles, Floats>;

template <class Real>
static inline Lanes<Real> load(const Real* values) {
  Lanes<Real> lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

static inline double total(Doubles lanes) {
  using Pair = double __attribute__((vector_size(2 * sizeof(double))));
  Pair sum = {lanes[0], lanes[1]};
  for (int i = 2; i < kLanes; i += 2) sum += Pair{lanes[i], lanes[i + 1]};
  return sum[0] + sum[1];
}

}  // namespace grank::kernels
