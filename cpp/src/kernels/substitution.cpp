#include "kernels/substitution.hpp"

#include "kernels/lanes.hpp"

namespace grank::kernels {
namespace {

constexpr int kParts = kSides / kLanes;
/// With the parts, four independent sums.
constexpr int kChains = 4 / kParts;

void forward(const double* lower, Index first, Index last, double* sides) {
  for (Index i = first; i < last; ++i) {
    const double* row = lower + i * (i + 1) / 2;
    const double reciprocal = 1 / row[i];
    Doubles sums[kChains][kParts] = {};
    const auto add = [&](int chain, Index j) {
      for (int p = 0; p < kParts; ++p)
        sums[chain][p] += row[j] * load(sides + j * kSides + p * kLanes);
    };
    Index j = 0;
    for (; j + kChains <= i; j += kChains) {
      for (int chain = 0; chain < kChains; ++chain) add(chain, j + chain);
    }
    for (; j < i; ++j) add(0, j);
    for (int p = 0; p < kParts; ++p) {
      double* own = sides + i * kSides + p * kLanes;
      Doubles rest = load(own);
      for (int chain = kChains - 1; chain >= 0; --chain) rest -= sums[chain][p];
      rest *= reciprocal;
      std::memcpy(own, &rest, sizeof rest);
    }
  }
}

}  // namespace

template <>
Substitution table<Substitution, Isa::GRANK_ISA>() {
  return {forward};
}

}  // namespace grank::kernels
