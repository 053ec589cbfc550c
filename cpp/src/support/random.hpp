// Random numbers that are the same on every platform and for any number of threads.
#pragma once

#include <cstdint>
#include <utility>

#include "grank/basics.hpp"

namespace grank {

/// Each use of randomness has its own streams, so that one never shifts another.
enum class Purpose : std::uint8_t {
  row_order,
  lambda,
  perturbation,
  fingerprint,
  ties,
  imputation,
  subsample,
  bootstrap,
  halves,
  composition,
  factors,
};

/// SplitMix64 (Steele, Lea & Flood 2014).
class Random {
 public:
  Random(std::uint64_t seed, Purpose purpose, std::uint64_t stream = 0)
      : state_(mix(mix(mix(seed) + static_cast<std::uint64_t>(purpose)) + stream)) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }

  /// In [0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53;
  }

  Index below(Index bound) { return static_cast<Index>(uniform() * static_cast<double>(bound)); }

  template <class T>
  void shuffle(T* values, Index count) {
    for (Index i = count - 1; i > 0; --i) std::swap(values[i], values[below(i + 1)]);
  }

 private:
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace grank
