#include "gram/scaled_lasso.hpp"

#include <algorithm>
#include <cmath>

namespace grank::gram {
namespace {

constexpr double kTolerance = 1e-12;
/// Rounding in a Gram matrix hides a residual variance below this share of the variance.
constexpr double kExactFit = 1e-12;
constexpr int kMostRounds = 10'000;
constexpr int kMostScales = 200;

}  // namespace

void ScaledLasso::start(ScaleRule rule, GramView gram, Index response, const double* unit_weights) {
  rule_ = rule;
  gram_ = gram;
  target_ = gram.column(response);
  unit_weights_ = unit_weights;
  variance_ = target_[response];
  weights_.resize(gram.size);
  lasso_.start(gram, target_);
  tau_ = rule == ScaleRule::none ? 1 : std::sqrt(variance_);
}

/// Returns false if the residuals vanish.
bool ScaledLasso::solve_at(double penalty, const Team& team) {
  if (penalty > 0) {
    for (std::size_t i = 0; i < weights_.size(); ++i) weights_[i] = penalty * unit_weights_[i];
  } else {
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      weights_[i] = std::isinf(unit_weights_[i]) ? HUGE_VAL : 0;
    }
  }
  lasso_.solve(weights_.data(), kTolerance, 0);
  for (int round = 0; round < kMostRounds; ++round) {
    // Past an exact fit, only dependent variables could enter.
    if (mean_square() <= kExactFit * variance_) return false;
    team.throw_if_cancelled();
    if (!lasso_.admit_until_optimal(weights_.data(), kTolerance, 1)) continue;
    if (is_stationary()) return true;
    // Rounding has built up in the factor, so start a fresh one.
    lasso_.start(gram_, target_, SparseVector(coef()));
    lasso_.solve(weights_.data(), kTolerance, 0);
  }
  throw SolverError("a lasso did not meet its optimality conditions. Use a larger penalty");
}

bool ScaledLasso::is_stationary() const {
  double size = 1, worst = 0;
  for (const auto [i, value] : coef()) {
    size += std::abs(value);
    if (value == 0) continue;
    worst = std::max(worst, std::abs(lasso_.gradient()[i] - std::copysign(weights_[i], value)));
  }
  return worst <= kTolerance * size && std::isfinite(size);
}

double ScaledLasso::covariance_with_residuals() const {
  double covariance = variance_;
  for (const auto [i, value] : coef()) covariance -= value * target_[i];
  return covariance;
}

double ScaledLasso::mean_square() const {
  double square = covariance_with_residuals();
  for (const auto [i, value] : coef()) square -= value * lasso_.gradient()[i];
  return square;
}

ScaledLasso::Segment ScaledLasso::segment() {
  const double shrinkage = lasso_.shrinkage_rate(weights_.data());
  const double floor = std::max(mean_square() - shrinkage, 0.0);
  return {floor, shrinkage / (tau_ * tau_), (covariance_with_residuals() - floor) / tau_};
}

/// The tau that meets the rule if the signs hold; infinity if every tau is too small.
double ScaledLasso::root(const Segment& segment, double lambda) const {
  const auto [floor, rate, slope] = segment;
  if (rule_ == ScaleRule::square_root) return rate < 1 ? std::sqrt(floor / (1 - rate)) : HUGE_VAL;
  if (rule_ == ScaleRule::likelihood) return slope / 2 + std::sqrt(slope * slope / 4 + floor);
  return slope < 1 - lambda ? floor / (1 - lambda - slope) : HUGE_VAL;
}

/// Each problem is convex in tau, so a segment's root lies on the side of the true one. Jumping
/// from root to root inside a bracket ends on the right segment, where the root is exact.
bool ScaledLasso::solve(double lambda, const Team& team) {
  double low = 0;
  double high = rule_ == ScaleRule::inverse ? variance_ / (1 - lambda) : std::sqrt(variance_);
  high = 2 * std::max(high, tau_);
  for (int step = 0; step < kMostScales; ++step) {
    if (!solve_at(lambda * tau_, team)) return false;
    if (rule_ == ScaleRule::none) return true;
    const double next = root(segment(), lambda);
    (next < tau_ ? high : low) = tau_;
    const double precision = (1e-11 + 1e-15 * variance_ / residual_variance()) * tau_;
    if (std::abs(next - tau_) <= precision || high - low <= precision) return true;
    tau_ = low < next && next < high ? std::max(next, tau_ / 4) : (low + high) / 2;
  }
  throw SolverError("the scale of a lasso's residuals did not settle. Use a larger penalty");
}

double ScaledLasso::largest_lambda(const Team& team) {
  solve_at(1e200, team);
  double largest = 0;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (unit_weights_[i] == 0) continue;
    largest = std::max(largest, std::abs(lasso_.gradient()[i]) / unit_weights_[i]);
  }
  return largest;
}

double ScaledLasso::residual_variance() const {
  if (rule_ == ScaleRule::none) return mean_square();
  return rule_ == ScaleRule::inverse ? tau_ : tau_ * tau_;
}

Regression ScaledLasso::regression() const {
  Regression regression{coef(), residual_variance()};
  std::erase_if(regression.coef, [](const Entry& entry) { return entry.value == 0; });
  for (const auto [i, value] : regression.coef) {
    const double gap = weights_[i] * std::abs(value) - lasso_.gradient()[i] * value;
    regression.duality_gap += std::abs(gap) / variance_;
  }
  return regression;
}

}  // namespace grank::gram
