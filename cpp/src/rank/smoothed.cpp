#include "rank/smoothed.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/histogram.hpp"

namespace grank::rank {
namespace {

constexpr Index kMostBins = 131072;

Index bin_count(Index n) { return std::min<Index>(n / 8, kMostBins); }

}  // namespace

/// With m rows a bin, each rank is off by about sqrt(m / 6).
double SmoothedGradient::error_in_swaps(const Subproblem& problem) {
  const auto n = static_cast<double>(problem.rows());
  return n * std::sqrt(static_cast<double>(problem.size()) /
                       static_cast<double>(8 * bin_count(problem.rows())));
}

/// Sets the score at each edge of a bin, and returns the mean density.
double SmoothedGradient::tabulate(Index n, double scale) {
  const Index bins = std::ssize(counts_);
  const double half = 0.5 * static_cast<double>(bins), step = score_step(n);
  edges_.assign(bins + 1, 0);
  double density = 0;
  for (Index b = 0, below = 0; b < bins; ++b) {
    edges_[b] = static_cast<double>(2 * below - n) * step;
    below += counts_[b];
    const double slack = half - std::abs(static_cast<double>(b) + 0.5 - half);
    density += pair_count(counts_[b]) * slack * slack;  // The bin is half scale / slack^2 wide.
  }
  edges_[bins] = static_cast<double>(n) * step;
  return density * step / (half * scale);
}

double SmoothedGradient::evaluate(const Subproblem& problem, const double* response,
                                  Iterate& point) {
  const Index n = problem.rows(), k = problem.size();
  const auto& vectors = kernels::vectors();
  double* places = point.residuals.data();
  counts_.assign(bin_count(n), 0);
  double scale = 0;
  problem.for_each_block([&](const double* const* columns, Index first, Index size) {
    vectors.subtract(response + first, columns, point.coef.data(), k, size, places + first);
    if (first == 0) {
      const double absolutes = vectors.moments(places, size, 0, 1).absolutes;
      scale = std::max(1.5 * absolutes / static_cast<double>(size), 1e-100);
    }
    kernels::histogram().count(places + first, size, scale, std::ssize(counts_), counts_.data());
  });
  const double density = tabulate(n, scale);

  point.gradient.assign(k, 0);
  problem.for_each_block([&](const double* const* columns, Index first, Index size) {
    kernels::histogram().interpolate(places + first, size, edges_.data(), point.scores.data());
    vectors.add_dots(columns, k, point.scores.data(), size, point.gradient.data());
  });
  return density;
}

}  // namespace grank::rank
