#include "rank/newton.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace grank::rank {
namespace {

constexpr int kMostSteps = 40;
constexpr int kManySteps = 8;
constexpr int kMostTrials = 12;
constexpr int kLassoRounds = 20;
constexpr Index kLeastSmoothedRows = 256;
/// Correlations in single precision do not resolve columns that are more collinear than this.
constexpr double kCoarsestPivot = 1e-4;

/// Below this many swaps the pair LP is cheaper than another sort. A step that swaps S pairs leaves
/// about sqrt(0.6 S k) in the wrong order, so steps cannot get much below k.
double few_swaps(const Subproblem& problem) {
  return 1.3 * static_cast<double>(problem.size()) + 20 + static_cast<double>(problem.rows()) / 150;
}

/// Where steps gain slowly, the rest of the way is dear, and hardly changes which columns to add.
bool is_near_enough(const Subproblem& problem, double swaps) {
  return problem.rough && problem.dependent &&
         swaps < 100 * SmoothedGradient::error_in_swaps(problem);
}

/// A poor start brings columns that would cost a pass over the rows at every step.
void drop_idle_columns(Subproblem& problem, Iterate& point) {
  Index kept = 0;
  for (Index i = 0; i < problem.size(); ++i) {
    const bool idle = point.coef[i] == 0 && std::abs(point.gradient[i]) < 0.75 * problem.weights[i];
    if (idle && (kept > 0 || i + 1 < problem.size())) continue;
    problem.variables[kept] = problem.variables[i];
    problem.columns[kept] = problem.columns[i];
    for (auto* values : {&problem.weights, &point.coef, &point.gradient})
      (*values)[kept] = (*values)[i];
    ++kept;
  }
  problem.variables.resize(kept);
  problem.columns.resize(kept);
  for (auto* values : {&problem.weights, &point.coef, &point.gradient}) values->resize(kept);
}

/// Which Hessian the steps use. Assuming independence is free, and measuring costs several steps.
struct HessianChoice {
  bool measured = false;
  bool reusable = false;
  double stiffness = 1;  // Long-tailed rows sit where the density is low, which softens the loss.

  /// Learns from a step that `met` this multiple of the expected curvature, and that set out with
  /// `shrinkage` times the swaps of the one before.
  void learn(const Subproblem& problem, const Approach& step, double shrinkage, double met) {
    const double misfit = std::abs(met - 1);
    // This close, the gradient jumps, which passes for more curvature.
    const bool close = step.swaps < 30 * static_cast<double>(problem.size());
    const bool costly = problem.rows() >= kLeastSmoothedRows;
    reusable = measured && (misfit < 0.12 || (close && costly && met > 0.7));
    measured = measured || met == 0;
    if (close) return;
    const bool long_way = step.steps > 1 && step.swaps > 1000 * few_swaps(problem);
    measured = measured || (long_way && shrinkage > 0.2) || (step.steps > 0 && misfit > 0.3);
    if (misfit > 0.08) stiffness *= met;
  }
};

std::vector<double> difference(std::vector<double> a, const std::vector<double>& b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

struct Sample {
  double t, value, slope;
};

/// A guess at the minimum between two samples of a convex function.
double interpolate(const Sample& low, const Sample& high, double rounding, int trial) {
  const double width = high.t - low.t;
  const double bend = high.slope - low.slope;
  const double secant = -low.slope / bend;
  if (!(width * bend > 100 * rounding)) return low.t + width * (trial % 2 == 0 ? secant : 0.5);
  // The tangents meet at a kink, or halfway on a parabola, whose minimum the secant finds.
  const double tangents = (high.slope - (high.value - low.value) / width) / bend;
  return low.t +
         width * std::clamp(std::abs(tangents - 0.5) < 0.1 ? secant : tangents, 1e-6, 0.9999);
}

}  // namespace

/// Minimises the quadratic model into target_, and estimates the pairs that the step would swap.
double Newton::propose(const Subproblem& problem, const Iterate& point, double density,
                       bool perturbed) {
  const Index k = problem.size();
  const double pairs = pair_count(problem.rows());
  support_.clear();
  for (Index i = 0; i < k; ++i) support_.push_back({i, point.coef[i]});
  lasso_.start_with_gradient(curvature_.view(), point.gradient.data(), support_);
  lasso_.solve(problem.weights.data(), 1e-14, kLassoRounds);
  target_.assign(k, 0);
  for (const auto [index, value] : lasso_.coef()) target_[index] = value;

  double energy = 0, squares = 0;  // step'H step and |H step|^2
  for (Index i = 0; i < k; ++i) {
    const double change = point.gradient[i] - lasso_.gradient()[i];
    energy += change * (target_[i] - point.coef[i]);
    squares += change * change;
  }
  // A swap moves N g by 2 (x_hi - x_lo). Among perturbed ties that is the only guide, since no
  // one density holds for all directions.
  if (perturbed) return pairs * std::sqrt(squares) / 3.5;
  return pairs * 0.8 * std::sqrt(density * std::abs(energy) / 2);
}

/// Moves towards target_, or, if that overshoots, to where the slope has about levelled out.
/// Returns the curvature that it met over the model's, or 0 if it made no progress.
double Newton::search_line(const Subproblem& problem, const double* response, double swaps,
                           Iterate& point) {
  const Index k = problem.size();
  origin_ = point.coef;
  // The chord of the penalty bounds it from above, and keeps the slope free of its kinks.
  double chord = 0;
  for (Index i = 0; i < k; ++i) {
    chord += problem.weights[i] * (std::abs(target_[i]) - std::abs(origin_[i]));
  }
  const auto slope = [&] {
    double sum = chord;
    for (Index i = 0; i < k; ++i) sum -= point.gradient[i] * (target_[i] - origin_[i]);
    return sum;
  };
  const Sample first{0, point.ranking.loss(), slope()};
  if (!(first.slope < 0)) return 0;

  const double rounding = 1e-15 * first.value;
  Sample low = first, high = first, last = first;
  double t = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    team_.throw_if_cancelled();
    for (Index i = 0; i < k; ++i) point.coef[i] = (1 - t) * origin_[i] + t * target_[i];
    point.evaluate(problem, response,
                   std::abs(t - last.t) * swaps < static_cast<double>(problem.rows()));
    last = {t, point.ranking.loss() + t * chord, slope()};
    const bool level = std::abs(last.slope) < -0.7 * first.slope;
    if ((t == 1 && last.slope < 0) || (level && last.value <= first.value + 10 * rounding)) break;
    (last.slope < 0 ? low : high) = last;
    t = interpolate(low, high, rounding, trial);
  }
  if (last.value > first.value + 10 * rounding) return 0;
  return std::clamp((1 - last.slope / first.slope) / last.t, 0.25, 4.0);
}

/// Quasi-Newton steps that need no sort. Returns whether they found the columns to be far from
/// independent of the residuals.
bool Newton::approach_smoothed(Subproblem& problem, const double* response, Iterate& point) {
  const double error = SmoothedGradient::error_in_swaps(problem);
  const bool near = problem.excess * pair_count(problem.rows()) < 50 * error;
  if (near && !problem.dependent) return false;
  double density = smoothed_.evaluate(problem, response, point);
  if (!(density > 0)) return false;
  Index steps = 0, next_weighing = 2;
  const auto weigh = [&] {
    smoothed_.write_densities(problem.rows(), point);
    curvature_.weigh(problem, point.scores.data(), team_);
    problem.dependent = true;
    next_weighing = steps + 3 + problem.size() / 8;  // So that the steps cost as much.
  };
  if (problem.dependent) {
    weigh();
  } else {
    curvature_.assume_independence(problem, density);
  }
  for (double previous = 0; steps < kMostSteps; ++steps) {
    team_.throw_if_cancelled();
    const double swaps = propose(problem, point, density, false);
    const bool collinear = lasso_.smallest_pivot() < kCoarsestPivot * 4 * density;
    if (collinear || !(swaps > error && swaps < HUGE_VAL)) break;
    origin_ = std::exchange(point.coef, target_);
    // If this step gains as much as the last, the histogram has no more to give.
    if (swaps < 5 * error || swaps * swaps < error * previous)
      return problem.dependent || steps >= kManySteps;
    if (is_near_enough(problem, swaps)) break;
    const bool slow = swaps > std::max(previous / 4, 100 * error);
    previous = swaps;

    const std::vector<double> gradient = point.gradient;
    const double density_there = smoothed_.evaluate(problem, response, point);
    const double met =
        curvature_.update(difference(point.coef, origin_), difference(gradient, point.gradient));
    if (!(met > 0 && met < 2)) {  // Beyond 2, the step ended higher than it began.
      point.coef = origin_;
      point.gradient = gradient;
      if (met == 0) break;
    } else if (slow && steps >= next_weighing && density_there > 0) {
      weigh();
      density = density_there;
    }
  }
  return problem.dependent || steps > kManySteps;
}

Approach Newton::approach(Subproblem& problem, const double* response, double scale, bool perturbed,
                          Iterate& point) {
  const Index n = problem.rows();
  const auto span = std::max<Index>(8, static_cast<Index>(std::sqrt(static_cast<double>(n))));
  const double narrowest = 1e-14 * scale;
  HessianChoice hessian{.measured = perturbed || !problem.design->has_correlations()};
  if (!hessian.measured && n >= kLeastSmoothedRows) {
    hessian.measured = hessian.reusable = approach_smoothed(problem, response, point);
  }
  point.evaluate(problem, response, false);

  Approach state{.swaps = HUGE_VAL};
  for (int stalls = 0;; ++state.steps) {
    state.density = point.ranking.mean_density(span, narrowest);
    if (!perturbed &&
        (point.ranking.tied_pairs(100 * narrowest) > 200 + 2 * static_cast<double>(n) ||
         is_crowded(point.coef, n))) {
      return state;
    }
    if (!hessian.measured) {
      curvature_.assume_independence(problem, hessian.stiffness * state.density);
    } else if (perturbed || !hessian.reusable || curvature_.view().size != problem.size()) {
      curvature_.measure(problem, point.ranking, narrowest, team_);
    }
    const double swaps = propose(problem, point, state.density, perturbed);
    const double shrinkage = swaps / std::exchange(state.swaps, swaps);
    const bool collinear = lasso_.smallest_pivot() < kCoarsestPivot * 4 * state.density;
    // An assumed Hessian that stalls is too stiff somewhere, so it also underrates the swaps.
    if (!hessian.measured && (collinear || (shrinkage > 0.5 && swaps > few_swaps(problem)))) {
      hessian.measured = true;
      state.swaps = HUGE_VAL;
      continue;
    }
    // Each stall suggests that the noise of the gradient is higher than a smooth model has it.
    stalls += static_cast<int>(shrinkage > 0.5);
    state.arrived = swaps <= few_swaps(problem) * (1 + stalls / (perturbed ? 4.0 : 1.0));
    state.arrived = state.arrived || (!perturbed && is_near_enough(problem, swaps));
    if (state.arrived || state.steps >= kMostSteps || !std::isfinite(swaps)) return state;
    const double met = search_line(problem, response, swaps, point);
    if (met == 0 && hessian.measured) return state;
    hessian.learn(problem, state, shrinkage, met);
    // Fewer columns would need a new Hessian.
    if (problem.may_shrink && !perturbed && !hessian.reusable) drop_idle_columns(problem, point);
  }
}

}  // namespace grank::rank
