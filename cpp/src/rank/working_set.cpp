#include "rank/working_set.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace grank::rank {
namespace {

/// Columns with a gradient above this share of their weight may well enter, and join the set.
constexpr double kNear = 0.87;
/// After these rounds the set only grows, so the rounds end.
constexpr int kPruningRounds = 8;
constexpr Index kLargeSupport = 20;

}  // namespace

void WorkingSet::begin(const Design& design, gram::Lasso& lasso, const Team& team) {
  subproblem_.design = &design;
  subproblem_.response = design.column(problem_.column);
  if (problem_.width != 0) {
    const double weight = -problem_.width;
    spread_response_.resize(design.rows());
    kernels::vectors().subtract(subproblem_.response, &problem_.noise, &weight, 1, design.rows(),
                                spread_response_.data());
    subproblem_.response = spread_response_.data();
  }
  subproblem_.variables.clear();
  subproblem_.excess = HUGE_VAL;
  subproblem_.dependent = false;
  coef_.clear();
  found_.resize(design.cols());
  round_ = 0;
  proof_.reset();
  effort_ = design.has_correlations() ? Effort::rough_if_tied : Effort::rough;
  if (design.has_correlations()) return start_from_least_squares(lasso, team);
  for (const auto [index, value] : problem_.start) {
    subproblem_.variables.push_back(index);
    coef_.push_back(value);
  }
}

/// For Gaussian errors the rank gradient is about (2 / sqrt(pi)) X'r / (n sigma), so the scaled
/// lasso has nearly the same solution, and costs no sort.
void WorkingSet::start_from_least_squares(gram::Lasso& lasso, const Team& team) {
  const gram::GramView correlations = subproblem_.design->correlations();
  const double* target = correlations.column(problem_.column);
  const auto residual_sd = [&] {
    double variance = 1 + problem_.width * problem_.width / 12;
    for (const auto [i, value] : lasso.coef())
      variance -= value * (target[i] + lasso.gradient()[i]);
    return std::sqrt(std::max(variance, 1e-6));
  };
  lasso.start(correlations, target, problem_.start);
  scaled_weights_.resize(correlations.size);
  double sigma = residual_sd(), factor = 0;
  for (int pass = 0; pass < 4; ++pass) {
    factor = sigma / (2 * std::numbers::inv_sqrtpi);
    for (Index i = 0; i < correlations.size; ++i) scaled_weights_[i] = factor * problem_.weights[i];
    bool solved = lasso.solve(scaled_weights_.data(), 1e-6, 4);
    for (int round = 4; round < 8 && !solved; ++round) {
      team.throw_if_cancelled();
      solved = lasso.admit_until_optimal(scaled_weights_.data(), 1e-6, 1);
    }
    team.throw_if_cancelled();
    const double before = std::exchange(sigma, residual_sd());
    if (std::abs(sigma - before) < 0.03 * sigma) break;
  }
  SparseVector start = lasso.coef();
  if (start.empty()) return;
  std::ranges::sort(start, {}, &Entry::index);
  for (const auto [index, value] : start) {
    subproblem_.variables.push_back(index);
    coef_.push_back(value);
  }
  choose(lasso.gradient().data(), factor, true);
}

/// Adds the columns that come nearest to violating their bound, the gradient being on
/// `gradient_scale` times the weights' scale. Returns how many may violate it.
Index WorkingSet::choose(const double* gradient, double gradient_scale, bool keep_all) {
  std::vector<Index>& variables = subproblem_.variables;
  const double rounding = subproblem_.design->rounding();
  const auto excess = [&](Index i) {
    return std::abs(gradient[i]) + rounding - gradient_scale * problem_.weights[i];
  };
  const Index count =
      kernels::vectors().exceeding(gradient, problem_.weights.data(), std::ssize(found_),
                                   kNear * gradient_scale, rounding, found_.data());
  const auto first = found_.begin();
  const auto last = std::remove_if(
      first, first + count, [&](Index i) { return std::ranges::binary_search(variables, i); });
  const Index violators = std::count_if(first, last, [&](Index i) { return excess(i) > 0; });
  if (violators == 0 && proof_) return 0;

  SparseVector chosen;
  for (Index a = 0; a < subproblem_.size(); ++a) {
    const Index i = variables[a];
    const bool near = std::abs(gradient[i]) >= kNear * gradient_scale * problem_.weights[i];
    if (keep_all || near || coef_[a] != 0) chosen.push_back({i, coef_[a]});
  }
  const Index added = std::min<Index>(last - first, std::max<Index>(8, std::ssize(chosen)));
  std::partial_sort(first, first + added, last,
                    [&](Index a, Index b) { return excess(a) > excess(b); });
  for (auto i = first; i != first + added; ++i) chosen.push_back({*i, 0});
  std::ranges::sort(chosen, {}, &Entry::index);
  variables.clear();
  coef_.clear();
  for (const auto [index, value] : chosen) {
    variables.push_back(index);
    coef_.push_back(value);
  }
  if (round_ > 0) {
    subproblem_.excess = added > 0 ? excess(*first) : 0;
    const bool exploring = round_ < kPruningRounds && violators > 2 + subproblem_.size() / 4;
    effort_ = exploring ? Effort::rough : Effort::exact;
  }
  return violators;
}

void WorkingSet::solve(ExactSolver& solver) {
  subproblem_.columns.clear();
  subproblem_.weights.clear();
  for (const Index i : subproblem_.variables) {
    subproblem_.columns.push_back(subproblem_.design->column(i));
    subproblem_.weights.push_back(problem_.weights[i]);
  }
  subproblem_.may_shrink = round_ < kPruningRounds;
  // A large set mostly lacks a column, and its LP costs more than a look at all gradients.
  if (round_ == 0 && support_size(coef_) > kLargeSupport) effort_ = Effort::rough;
  proof_ = solver.solve(subproblem_, coef_, effort_);
}

bool WorkingSet::review(const double* gradient) {
  ++round_;
  return choose(gradient, 1, round_ >= kPruningRounds) == 0 && proof_;
}

Solution WorkingSet::solution() {
  Solution solution{{}, proof_.value_or(Certificate())};
  solution.residual_variance = solution.proof.residual_variance;
  if (problem_.width != 0) {
    const Index n = subproblem_.rows();
    double* residuals = spread_response_.data();
    subproblem_.subtract_fit(subproblem_.design->column(problem_.column), coef_, residuals);
    solution.residual_variance = kernels::dot(residuals, residuals, n) / static_cast<double>(n);
  }
  for (Index a = 0; a < subproblem_.size(); ++a) {
    if (coef_[a] != 0) solution.coef.push_back({subproblem_.variables[a], coef_[a]});
  }
  return solution;
}

}  // namespace grank::rank
