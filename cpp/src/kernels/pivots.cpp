#include "kernels/pivots.hpp"

#include <cmath>

namespace grank::kernels {
namespace {

/// How fast the nearer bound closes in, over its distance. Negative for the lower bound.
inline double urgency(double value, double rate, double weight, double level, double growth,
                      double least_rate) {
  constexpr double kLeastGap = 1e-100;
  const double finite = weight < HUGE_VAL ? weight : 0;
  const double above = level * finite - value, below = level * finite + value;
  const double up_gap = above > kLeastGap ? above : kLeastGap;
  const double down_gap = below > kLeastGap ? below : kLeastGap;
  const double up_rate = rate - growth * finite, down_rate = -rate - growth * finite;
  const bool up = up_rate * down_gap > down_rate * up_gap;
  const double closing = up ? up_rate : down_rate;
  const double ratio = closing / (up ? up_gap : -down_gap);
  return ((weight < HUGE_VAL) & (closing > least_rate)) ? ratio : 0;
}

Hit first_hit(const MovingBounds& bounds, double least_rate, double* __restrict scratch) {
  const double *values = bounds.values, *rates = bounds.rates, *weights = bounds.weights;
  const double level = bounds.level, growth = bounds.growth;
  const Index count = bounds.count;
  double most = 0;
#pragma omp simd reduction(max : most)
  for (Index i = 0; i < count; ++i) {
    scratch[i] = urgency(values[i], rates[i], weights[i], level, growth, least_rate);
    most = std::abs(scratch[i]) > most ? std::abs(scratch[i]) : most;
  }
  if (most == 0) return {-1, HUGE_VAL, 0};
  Index found = 0;
#pragma omp simd reduction(max : found)
  for (Index i = 0; i < count; ++i) {
    const Index candidate = std::abs(scratch[i]) == most ? i : 0;
    found = candidate > found ? candidate : found;
  }
  return {found, 1 / most, scratch[found] > 0 ? 1.0 : -1.0};
}

void subtract_outer(Block<double> matrix, const double* __restrict left, const double* right) {
  for (Index j = 0; j < matrix.cols; ++j) {
    double* __restrict column = matrix.data + j * matrix.stride;
    const double factor = right[j];
    for (Index i = 0; i < matrix.rows; ++i) column[i] -= factor * left[i];
  }
}

}  // namespace

template <>
Pivots table<Pivots, Isa::GRANK_ISA>() {
  return {first_hit, subtract_outer};
}

}  // namespace grank::kernels
