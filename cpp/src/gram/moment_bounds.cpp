#include "gram/moment_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gram/products.hpp"
#include "support/normal.hpp"

namespace grank::gram {
namespace {

/// The second moments of f(values).
template <class Function>
Matrix moments_of(const Matrix& values, const Function& f, const Team& team) {
  Matrix mapped(values.rows(), values.cols());
  team.for_ranges(values.cols(), values.rows(), [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      std::transform(values.column(j), values.column(j) + values.rows(), mapped.column(j), f);
    }
  });
  return second_moments(block(mapped), team);
}

}  // namespace

MomentBounds::MomentBounds(const Matrix& values, double rows, Moment moment,
                           simultaneous::Tails tails, double alpha, const Team& team)
    : moment_(moment),
      rows_(rows),
      alpha_(alpha),
      kappa_(gram::kappa(moment, rows, values.cols(), alpha)) {
  const auto d = static_cast<double>(values.cols());
  require_memory(8 * d * (4 * d + 2 * static_cast<double>(values.rows())),
                 "Bounding all pairs of columns", "Use fewer columns.");
  correlations_ = second_moments(block(values), team);
  if (tails == simultaneous::Tails::observed) measure_tails(values, team);
}

void MomentBounds::measure_tails(const Matrix& values, const Team& team) {
  const Index d = values.cols();
  Matrix& ratios = variance_ratios_ = moments_of(values, [](double z) { return z * z; }, team);
  if (moment_ == Moment::covariance) {
    // The variance of xy, which is 1 + r^2 for a Gaussian.
    for (Index j = 0; j < d; ++j) {
      for (Index i = 0; i < d; ++i) {
        const double square = correlations_(i, j) * correlations_(i, j);
        ratios(i, j) = std::max(ratios(i, j) - square, 0.0) / (1 + square);
      }
    }
    return;
  }
  // These differ by twice the mean of x^3 y + x y^3.
  const Matrix plus = moments_of(values, [](double z) { return z * z * z + z; }, team);
  const Matrix minus = moments_of(values, [](double z) { return z * z * z - z; }, team);
  std::vector<double> kurtosis(d);
  for (Index j = 0; j < d; ++j) kurtosis[j] = ratios(j, j);
  for (Index j = 0; j < d; ++j) {
    for (Index i = 0; i < d; ++i) {
      // The variance of xy - r (x^2 + y^2) / 2, which is (1 - r^2)^2 for a Gaussian. Near |r| = 1
      // both vanish, and kappa is far more than enough.
      const double r = correlations_(i, j);
      const double variance = ratios(i, j) * (1 + r * r / 2) - r * (plus(i, j) - minus(i, j)) / 2 +
                              r * r * (kurtosis[i] + kurtosis[j]) / 4;
      ratios(i, j) = std::max(variance, 0.0) / std::max((1 - r * r) * (1 - r * r), 0.1);
    }
  }
}

double MomentBounds::gaussian_half_width(Index i, Index j) const {
  if (moment_ == Moment::correlation) return i == j ? 0 : kappa_;
  if (kappa_ >= 1) return HUGE_VAL;
  const double r = correlations_(i, j), inflation = 1 / (1 - kappa_);
  return kappa_ * inflation * std::sqrt(std::min(2.0, inflation * inflation + r * r));
}

double MomentBounds::half_width(Index i, Index j) const {
  const double ratio = variance_ratios_.cols() == 0 ? 1 : std::max(1.0, variance_ratios_(i, j));
  return gaussian_half_width(i, j) * std::sqrt(ratio);
}

double MomentBounds::gaussian_bound(const std::vector<double>& scale) const {
  double bound = 0;
  for (Index j = 0; j < std::ssize(scale); ++j) {
    for (Index i = 0; i <= j; ++i) {
      bound = std::max(bound, gaussian_half_width(i, j) * scale[i] * scale[j]);
    }
  }
  return bound;
}

/// Bonferroni's sum, with each entry normal at its observed variance.
double MomentBounds::miss_probability(double bound, const std::vector<double>& scale,
                                      const Team& team) const {
  const Index d = std::ssize(scale);
  const bool covariance = moment_ == Moment::covariance;
  std::vector<double> sums(d);
  team.for_ranges(d, 8 * d, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      for (Index i = 0; i < (covariance ? j + 1 : j); ++i) {
        const double r = covariance ? correlations_(i, j) : 0;
        const double error = std::sqrt(variance_ratios_(i, j) * (1 + r * r) / (rows_ - 1));
        if (error > 0) sums[j] += 2 * normal_tail(bound / (scale[i] * scale[j] * error));
      }
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double MomentBounds::uniform_bound(const std::vector<double>& scale, const Team& team) const {
  const double gaussian = gaussian_bound(scale);
  if (variance_ratios_.cols() == 0 || miss_probability(gaussian, scale, team) <= alpha_) {
    return gaussian;
  }
  // Products of heavy-tailed columns are far from normal, so most of alpha is kept in reserve.
  return least_passing(gaussian, 1e-3, [&](double bound) {
    return miss_probability(bound, scale, team) <= alpha_ / 4;
  });
}

}  // namespace grank::gram
