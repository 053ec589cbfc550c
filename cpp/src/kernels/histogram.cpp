#include "kernels/histogram.hpp"

#include <cmath>

namespace grank::kernels {
namespace {

void count(double* values, Index n, double scale, Index bins, std::int32_t* counts) {
  const double half = 0.5 * static_cast<double>(bins), last = 2 * half - 1e-6;
  for (Index k = 0; k < n; ++k) {
    const double place = half + half * (values[k] / (scale + std::abs(values[k])));
    values[k] = place < last ? place : last;
  }
  for (Index k = 0; k < n; ++k) ++counts[static_cast<std::int32_t>(values[k])];
}

void interpolate(const double* __restrict places, Index n, const double* __restrict edges,
                 double* __restrict out) {
  for (Index k = 0; k < n; ++k) {
    const auto bin = static_cast<std::int32_t>(places[k]);
    out[k] = edges[bin] + (places[k] - bin) * (edges[bin + 1] - edges[bin]);
  }
}

}  // namespace

template <>
Histogram table<Histogram, Isa::GRANK_ISA>() {
  return {count, interpolate};
}

}  // namespace grank::kernels
