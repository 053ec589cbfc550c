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
double SmoothedGradient::tabulate(Index n) {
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
  return density * step / (half * scale_);
}

double SmoothedGradient::evaluate(const Subproblem& problem, const double* response,
                                  Iterate& point) {
  const Index n = problem.rows(), k = problem.size();
  const auto& vectors = kernels::vectors();
  double* places = point.residuals.data();
  counts_.assign(bin_count(n), 0);
  problem.for_each_block([&](const double* const* columns, Index first, Index size) {
    vectors.subtract(response + first, columns, point.coef.data(), k, size, places + first);
    if (first == 0) {
      const double absolutes = vectors.moments(places, size, 0, 1).absolutes;
      scale_ = std::max(1.5 * absolutes / static_cast<double>(size), 1e-100);
    }
    kernels::histogram().count(places + first, size, scale_, std::ssize(counts_), counts_.data());
  });
  const double density = tabulate(n);

  point.gradient.assign(k, 0);
  problem.for_each_block([&](const double* const* columns, Index first, Index size) {
    kernels::histogram().interpolate(places + first, size, edges_.data(), point.scores.data());
    vectors.add_dots(columns, k, point.scores.data(), size, point.gradient.data());
  });
  return density;
}

void SmoothedGradient::write_densities(Index n, Iterate& point) const {
  constexpr Index kReach = 8;  // One bin holds too few rows, above all in the tails.
  const Index bins = std::ssize(counts_);
  const double half = 0.5 * static_cast<double>(bins);
  // The scores rise by 4 / (n - 1) over all bins.
  const double unit = static_cast<double>(n - 1) / (4 * half * scale_);
  for (Index k = 0; k < n; ++k) {
    const double place = point.residuals[k], slack = half - std::abs(place - half);
    const auto bin = static_cast<Index>(place);
    const Index low = std::max<Index>(bin - kReach, 0), high = std::min(bin + kReach + 1, bins);
    const double rise = (edges_[high] - edges_[low]) / static_cast<double>(high - low);
    point.scores[k] = unit * rise * slack * slack;
  }
}

}  // namespace grank::rank
