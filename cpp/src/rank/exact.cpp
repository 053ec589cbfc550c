#include "rank/exact.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "rank/interior.hpp"
#include "support/random.hpp"

namespace grank::rank {
namespace {

constexpr double kRoundingGap = 1e-14;
constexpr double kUsualGap = 1e-11;
constexpr double kFirstNoise = 0.3;
constexpr double kRoughNoise = 0.03;
constexpr double kLargestGap = 1e-9;  // For coefficients so large that rounding alone exceeds that.
constexpr Index kMostLpEntries = 50'000'000;

/// A spread of the response that a few gross values do not set.
double typical_spread(const double* response, Index n) {
  constexpr Index kSample = 15;
  std::array<double, kSample> sample{};
  for (Index i = 0; i < kSample; ++i) sample[i] = response[i * n / kSample];
  std::ranges::sort(sample);
  const double spread = sample[kSample - 3] - sample[2];
  return spread > 0 ? std::min(spread, 1.0) : 1;
}

}  // namespace

Certificate ExactSolver::solve_empty(const Subproblem& problem) {
  point_.ranking.sort(problem.response);
  point_.ranking.write_midrank_scores(point_.scores.data());
  const Certificate proof = certify(problem, point_);
  if (!proof.proves(kLargestGap)) throw SolverError("the empty fit could not be certified");
  return proof;
}

/// Finishes from the evaluated point. On failure it leaves the coefficients as they were.
std::optional<Certificate> ExactSolver::finish(const Subproblem& problem, const double* response,
                                               const Approach& approach, Index most_pairs,
                                               double allowed_gap) {
  const std::vector<double> start = point_.coef;
  for (const Care care : {Care::likely_variables, Care::all_variables, Care::highs_only}) {
    if (care < care_) continue;
    if (care > care_) point_.evaluate(problem, response, true);
    const bool finished = pair_lp_.finish(problem, approach, care, most_pairs, point_);
    Certificate proof{.gap = HUGE_VAL};
    if (finished) {
      // At a degenerate vertex, a coefficient can be 0 without being pinned there.
      for (double& b : point_.coef) b = std::abs(b) < 1e-12 * scale_ ? 0 : b;
      proof = certify(problem, point_);
      if (proof.proves(pair_lp_.trusting() ? kRoundingGap : allowed_gap)) return proof;
    }
    point_.coef = start;
    // More care does not help where the perturbation is still too large.
    const bool feasible = finished && !pair_lp_.trusting() && proof.proves(HUGE_VAL);
    if (feasible && response != problem.response && allowed_gap < kLargestGap) break;
  }
  return std::nullopt;
}

std::optional<Certificate> ExactSolver::solve_crowded(const Subproblem& problem) {
  const std::vector<double> start = point_.coef;
  solve_from_interior(problem, point_, team_);
  const Certificate proof = certify(problem, point_);
  if (proof.proves(kLargestGap / 10)) return proof;
  point_.coef = start;
  return std::nullopt;
}

Approach ExactSolver::approach_perturbed(Subproblem& problem, double noise) {
  Random random(0, Purpose::perturbation);
  for (Index k = 0; k < problem.rows(); ++k) {
    perturbed_[k] =
        problem.response[k] + noise * scale_ * (random.uniform() + random.uniform() - 1);
  }
  return newton_.approach(problem, perturbed_.data(), scale_, true, point_);
}

/// Tied data has O(n^2) pairs at a kink. Noise in the response parts them, and leaves the dual's
/// feasible set as it is. So follow the optimum, which is piecewise linear in the size of the
/// noise, until its basis is also optimal with none.
std::optional<Certificate> ExactSolver::solve_tied(Subproblem& problem, double noise) {
  constexpr double kFirstFinish = 1e-6;
  constexpr double kSmallestNoise = 1e-13;
  std::vector<double> previous, reached;
  double previous_size = 0, shrink = 0.25;
  for (double size = noise;;) {
    const Approach approach = approach_perturbed(problem, size);
    reached = point_.coef;
    if (size <= kFirstFinish) {
      const double allowed_gap = size < 1e-9 ? kLargestGap : kUsualGap;
      const Index most_pairs = kMostLpEntries / problem.size();
      if (auto proof = finish(problem, perturbed_.data(), approach, most_pairs, allowed_gap)) {
        return proof;
      }
    }
    if (size <= kSmallestNoise) return std::nullopt;
    shrink = approach.steps <= 2 ? std::max(shrink / 3, 0.02) : 0.25;
    const double next = size > kFirstFinish ? std::max(size * shrink, kFirstFinish) : size * 0.05;
    for (std::size_t i = 0; i < previous.size(); ++i) {
      const double slope = (reached[i] - previous[i]) / (size - previous_size);
      const double predicted = reached[i] + slope * (next - size);
      point_.coef[i] = predicted * reached[i] > 0 ? predicted : 0;
    }
    previous = reached;
    previous_size = size;
    size = next;
  }
}

std::optional<Certificate> ExactSolver::solve_point(Subproblem& problem, Effort effort) {
  const Index n = problem.rows();
  if (problem.size() == 0) return solve_empty(problem);
  scale_ = typical_spread(problem.response, n);
  problem.rough = effort == Effort::rough;
  const Approach approach = newton_.approach(problem, problem.response, scale_, false, point_);
  const bool crowded = is_crowded(point_.coef, n);
  std::optional<Certificate> proof;
  if (crowded) proof = solve_crowded(problem);
  if (proof) return proof;
  const bool tied = crowded || (!approach.arrived &&
                                pair_count(n) > static_cast<double>(60 * problem.size() + 200));
  if (effort == Effort::rough || (tied && effort == Effort::rough_if_tied)) {
    if (tied) {
      for (const double noise : {kFirstNoise, kRoughNoise}) approach_perturbed(problem, noise);
    }
    return std::nullopt;
  }
  const Index few_pairs = 400 * problem.size() + 1000 + n / 2;
  if (!tied) proof = finish(problem, problem.response, approach, few_pairs, kUsualGap);
  // Repeated rows crowd a problem sooner.
  if (!proof && !crowded && is_crowded(point_.coef, n, 5)) proof = solve_crowded(problem);
  if (!proof) proof = solve_tied(problem, kRoughNoise);
  if (proof) return proof;
  throw SolverError(
      "the solution could not be certified; some columns may be too nearly dependent for double "
      "precision");
}

std::optional<Certificate> ExactSolver::solve(Subproblem& problem, std::vector<double>& coef,
                                              Effort effort) {
  point_.coef = coef;
  const std::optional<Certificate> proof = solve_point(problem, effort);
  coef = point_.coef;
  return proof;
}

}  // namespace grank::rank
