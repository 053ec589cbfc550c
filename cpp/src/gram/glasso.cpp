#include "gram/glasso.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "gram/completion.hpp"
#include "gram/products.hpp"
#include "kernels/relaxation.hpp"
#include "kernels/vectors.hpp"

namespace grank::gram {
namespace {

constexpr double kTolerance = 1e-12;
/// W counts as feasible this far outside its bounds.
constexpr double kSlack = 1e-10;
constexpr double kExactFit = 1e-9;
constexpr double kSlowRate = 0.25;
constexpr double kMostOvershoot = 0.95;
constexpr int kRoundsBetweenChecks = 4;
constexpr int kMostChecks = 2500;
constexpr int kSweepsPerStep = 8;
constexpr int kMostSweeps = 20'000;
constexpr int kMostIdleSweeps = 200;

[[noreturn]] void refuse_unconverged() {
  throw SolverError(
      "glasso did not converge, because some columns are almost dependent. Use a larger penalty or "
      "fewer required edges");
}

}  // namespace

Glasso::Glasso(GramView moments, PairWeights weights)
    : moments_(moments),
      pair_weights_(std::move(weights)),
      covariance_(zeros(moments.size, moments.size)),
      coef_(moments.size),
      residual_variance_(moments.size),
      weights_(moments.size) {
  for (Index j = 0; j < moments.size; ++j) covariance_(j, j) = moments.column(j)[j];
}

void Glasso::set_weights(Index j) {
  pair_weights_(j, penalty_, weights_);
  if (least_weight_ == 0) return;
  for (double& weight : weights_) weight = std::max(weight, least_weight_);
}

/// Moves W along the line to S until it is feasible. S is semidefinite, so W stays definite.
/// Returns the smallest weight, before the floor under it.
double Glasso::pull_inside() {
  const Index d = moments_.size;
  double share = 1, smallest = HUGE_VAL;
  for (Index j = 1; j < d; ++j) {
    pair_weights_(j, penalty_, weights_);
    for (Index i = 0; i < j; ++i) {
      if (weights_[i] < smallest) smallest = weights_[i];
      const double limit = std::max(weights_[i], least_weight_) + kSlack;
      const double distance = std::abs(covariance_(i, j) - moments_.column(j)[i]);
      if (share * distance > limit) share = limit / distance;
    }
  }
  for (Index j = 0; j < d; ++j) {
    double* column = covariance_.column(j);
    const double* target = moments_.column(j);
    for (Index i = 0; i < d; ++i) column[i] = target[i] + share * (column[i] - target[i]);
  }
  overshoot_ = 0;
  sweeps_ = idle_sweeps_ = 0;
  last_change_ = least_change_ = HUGE_VAL;
  return smallest;
}

/// A weight of 0 would pull W all the way to S, which may be singular. So a floor under the weights
/// falls by steps, and sweeps in between take W away from singularity again.
void Glasso::lower_penalty(double penalty, const Team& team) {
  penalty_ = penalty;
  while (pull_inside() < least_weight_ && exact_fit_ < 0) {
    sweep(team);
    sweep(team);
    least_weight_ = least_weight_ > 2 * kSlack ? least_weight_ / 10 : 0;
  }
}

double Glasso::update_column(Index j, const Team& team) {
  const double* target = moments_.column(j);
  set_weights(j);
  bool solved = lasso_.solve_from(symmetric_view(covariance_), target, coef_[j], weights_.data(),
                                  kTolerance, kRoundsBetweenChecks);
  for (int check = 0; !solved; ++check) {
    if (check == kMostChecks) refuse_unconverged();
    team.throw_if_cancelled();
    solved = lasso_.admit_until_optimal(weights_.data(), kTolerance, kRoundsBetweenChecks);
  }
  coef_[j] = lasso_.coef();
  const double* gradient = lasso_.gradient().data();
  double variance = target[j];
  for (const auto [i, value] : coef_[j]) variance -= value * (target[i] - gradient[i]);
  residual_variance_[j] = variance;
  if (!(variance > kExactFit * target[j])) exact_fit_ = j;

  return replace_column(j) / (variance * variance);
}

/// Overshooting the best column by less than the whole step still raises log det W.
double Glasso::replace_column(Index j) {
  const Index d = moments_.size;
  const double* target = moments_.column(j);
  const double* gradient = lasso_.gradient().data();
  double* column = covariance_.column(j);
  column[j] = target[j] - gradient[j];  // The diagonal takes no step.
  double overshoot = 0;
  if (overshoot_ > 0) {
    overshoot = kernels::relaxation().room(column, target, gradient, weights_.data(), kTolerance,
                                           overshoot_, d);
    total_overshoot_ += overshoot;
  }
  const double squares = kernels::relaxation().move(column, target, gradient, 1 + overshoot, d);
  column[j] = target[j];
  double* row = &covariance_(j, 0);
  const Index stride = covariance_.stride();
  for (Index i = 0; i < d; ++i) row[i * stride] = column[i];
  return squares;
}

/// Young's theory of over-relaxation: from the rate at one factor omega follow the rate of plain
/// sweeps, (rate + omega - 1)^2 / (rate omega^2), and the best factor.
void Glasso::adapt_overshoot(double rate) {
  const double used = std::exchange(total_overshoot_, 0) / static_cast<double>(moments_.size);
  if (!(rate > std::max(kSlowRate, overshoot_) && rate < 1)) return;
  const double plain = std::pow((rate + used) / (1 + used), 2) / rate;
  overshoot_ = std::clamp(2 / (1 + std::sqrt(1 - plain)) - 1, overshoot_, kMostOvershoot);
}

/// A Newton step, once the sweeps since the last one have cost about as much.
void Glasso::complete(const Team& team) {
  const Index d = moments_.size;
  std::vector<double> unexplained(d);
  for (Index j = 0; j < d; ++j) {
    unexplained[j] = residual_variance_[j] / moments_.column(j)[j];
    const auto neighbours = static_cast<double>(coef_[j].size());
    spent_ += kSweepsPerStep * neighbours * (neighbours * neighbours + 8 * static_cast<double>(d));
  }
  Index weighed = -1;
  const Completion completion(unexplained, [&](Index j, Index i) {
    if (std::exchange(weighed, j) != j) set_weights(j);
    const double offset = covariance_(i, j) - moments_.column(j)[i];
    const Room room{weights_[i] + offset, weights_[i] - offset};
    return std::min(room.down, room.up) > kSlack ? room : Room{};
  });
  if (completion.cost() > spent_) return;
  spent_ = 0;
  const auto rise = completion.step(covariance_, team);
  if (!rise) return;
  overshoot_ = 0;  // What was slow is done, and overshooting would magnify the rounding.
  last_change_ = HUGE_VAL;
  if (*rise > 0) least_change_ = HUGE_VAL;
}

double Glasso::sweep(const Team& team) {
  if (sweeps_ > 0 && sweeps_ % kSweepsPerStep == 0) complete(team);
  double squares = 0;
  for (Index j = 0; j < moments_.size && exact_fit_ < 0; ++j) {
    team.throw_if_cancelled();
    squares += update_column(j, team);
  }
  const double change = std::sqrt(squares / static_cast<double>(moments_.size));
  adapt_overshoot(change / std::exchange(last_change_, change));
  idle_sweeps_ = change < least_change_ ? 0 : idle_sweeps_ + 1;
  least_change_ = std::min(least_change_, change);
  if (idle_sweeps_ > kMostIdleSweeps || ++sweeps_ > kMostSweeps) refuse_unconverged();
  return change;
}

/// Each pair comes from its later column, which also set W_ij. So W_ij - S_ij = w_ij sign(Theta_ij)
/// holds exactly on the support.
SparsePrecision Glasso::precision() const {
  SparsePrecision precision{{}, std::vector<SparseVector>(moments_.size)};
  for (Index j = 0; j < moments_.size; ++j) {
    precision.diagonal.push_back(1 / residual_variance_[j]);
    SparseVector& column = precision.off_diagonal[j];
    column.reserve(coef_[j].size());
    for (const auto [i, value] : coef_[j]) {
      if (i < j && value != 0) column.push_back({i, -value / residual_variance_[j]});
    }
    std::ranges::sort(column, {}, &Entry::index);
    for (const auto [i, value] : column) precision.off_diagonal[i].push_back({j, value});
  }
  return precision;
}

double Glasso::residual(const SparsePrecision& precision, const Team& team) const {
  const Index d = moments_.size;
  std::vector<double> squares(d);
  team.for_ranges(d, d, [&](Index first, Index last) {
    std::vector<double> product(d), values;
    std::vector<const double*> columns;
    for (Index j = first; j < last; ++j) {
      columns = {covariance_.column(j)};
      values = {precision.diagonal[j]};
      for (const auto [i, value] : precision.off_diagonal[j]) {
        columns.push_back(covariance_.column(i));
        values.push_back(value);
      }
      kernels::vectors().subtract(nullptr, columns.data(), values.data(), std::ssize(values), d,
                                  product.data());
      product[j] += 1;
      squares[j] = kernels::dot(product.data(), product.data(), d);
    }
  });
  return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / static_cast<double>(d));
}

}  // namespace grank::gram
