#include "prepare/standardize.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/vectors.hpp"

namespace grank::prepare {

std::pair<double, double> standardize(double* column, Index n) {
  const auto& vectors = kernels::vectors();
  const auto count = static_cast<double>(n);
  const kernels::Moments raw = vectors.moments(column, n, 0, 1);
  const double range = raw.high - raw.low;
  const double rough_mean = raw.sum / count;
  if (range <= 1e-15 * std::max(std::abs(raw.low), std::abs(raw.high)) || range < 1e-300) {
    std::fill_n(column, n, 0.0);
    return {rough_mean, 0};
  }
  // Dividing by the range keeps the squares from overflowing, and a second centring removes what
  // rounding left of a large offset.
  vectors.rescale(column, n, rough_mean, 1 / range);
  const kernels::Moments fine = vectors.moments(column, n, 0, 1);
  const double mean = fine.sum / count;
  const double sd = std::sqrt(fine.squares / count - mean * mean);
  vectors.rescale(column, n, mean, 1 / sd);
  return {rough_mean + mean * range, sd * range};
}

Units standardize(Matrix& values, const Team& team) {
  Units units{std::vector<double>(values.cols()), std::vector<double>(values.cols())};
  team.for_ranges(values.cols(), values.rows(), [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      std::tie(units.location[j], units.scale[j]) = standardize(values.column(j), values.rows());
    }
  });
  return units;
}

}  // namespace grank::prepare
