#include "graph/lp_methods.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "gram/cross_validation.hpp"
#include "gram/products.hpp"
#include "graph/gmacs_power.hpp"
#include "graph/lp_columns.hpp"

namespace grank::graph {
namespace {

/// Ends a path whose supports have far outgrown those of its least loss. Columns of unlike scales
/// would otherwise take it to the dense end, where the cost grows as the cube of the support.
class OvergrowthWatch {
 public:
  /// The folds of each penalty come in order.
  void record(int fold, double loss, Index support) {
    if (fold == 0) current_ = {0, 0};
    current_.loss += loss;
    current_.support += support;
    if (fold + 1 < gram::kFolds) return;
    if (current_.loss < best_.loss) best_ = current_;
    overgrown_ = current_.support > 2 * best_.support + kSpareVariables * gram::kFolds;
  }
  bool overgrown() const { return overgrown_; }

 private:
  static constexpr Index kSpareVariables = 40;
  struct Totals {
    double loss = HUGE_VAL;
    Index support = 0;
  };
  Totals current_, best_;
  bool overgrown_ = false;
};

/// Solves each column's LP at a given penalty, or at the one that cross-validation picks for it.
class LpMethod : public ColumnMethod {
 public:
  LpMethod(std::optional<double> penalty, const Inputs& inputs, const Team& team)
      : inputs_(inputs), penalty_(penalty) {
    if (penalty) {
      moments_ = gram::second_moments(gram::block(inputs.table.values), team);
    } else {
      folds_.emplace(inputs.table.values, team);
    }
  }

  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override {
    return fit_each(first, last, team,
                    [this](Index j, const Team& solo) { return fit_column(j, solo); });
  }

 protected:
  const Inputs& inputs() const { return inputs_; }
  gram::GramView whole() const { return folds_ ? folds_->whole() : gram::symmetric_view(moments_); }

 private:
  virtual gram::L1Problem problem(gram::GramView gram, Index j) const = 0;
  virtual gram::PenaltyPath penalties(const gram::L1Path& path, Index j) const = 0;
  virtual double loss(const gram::Folds& folds, int fold, Index j,
                      const SparseVector& coef) const = 0;
  /// Nothing if the solution stands for no regression, as a smaller penalty's would.
  virtual std::optional<ColumnEstimate> estimate(Index j, const SparseVector& coef) const = 0;

  double tuned_penalty(const gram::Folds& folds, const gram::PenaltyPath& candidates, Index j,
                       const Team& team) const {
    std::deque<gram::L1Path> paths;
    for (int fold = 0; fold < gram::kFolds; ++fold) {
      paths.emplace_back(problem(folds.training(fold), j));
    }
    OvergrowthWatch watch;
    const auto held_out_loss = [&](int fold, double penalty) {
      if (watch.overgrown()) return HUGE_VAL;
      const auto solution = paths[fold].try_solve(penalty, team);
      if (!solution || solution->needed_penalty) return HUGE_VAL;
      const double value = loss(folds, fold, j, solution->coef);
      watch.record(fold, value, std::ssize(solution->coef));
      return value;
    };
    return gram::cross_validate(candidates, held_out_loss, team.solo());
  }

  ColumnEstimate fit_column(Index j, const Team& team) const {
    gram::L1Path path(problem(whole(), j));
    const gram::PenaltyPath candidates = penalties(path, j);
    double penalty = folds_ ? tuned_penalty(*folds_, candidates, j, team) : penalty_.value_or(0);
    gram::L1Solution solution = path.solve(penalty, team);
    if (solution.needed_penalty) refuse_infeasible(j, penalty, *solution.needed_penalty);
    std::optional<ColumnEstimate> result = estimate(j, solution.coef);
    while (!result && folds_ && !solution.needed_penalty) {
      solution = path.solve(penalty *= candidates.ratio, team);
      result = estimate(j, solution.coef);
    }
    if (!result) {
      throw InputError(text("the estimated precision of column ", inputs_.table.names[j],
                            " is not positive, as others stand in for it. Standardize",
                            folds_ ? "" : ", or use a smaller penalty"));
    }
    result->lambda = penalty;
    result->duality_gap = solution.proof.gap;
    return *std::move(result);
  }

  [[noreturn]] void refuse_infeasible(Index j, double penalty, double needed) const {
    const std::string column = inputs_.table.names[j];
    if (needed == HUGE_VAL) {
      throw InputError(text("the required edges of column ", column,
                            " are infeasible: the columns that they join are collinear"));
    }
    throw InputError(text("penalty=", penalty,
                          " is infeasible: the covariance matrix is singular, ", "and column ",
                          column, " needs at least ", needed,
                          ". Other columns may need more. Use a larger penalty, or \"cv\""));
  }

  Inputs inputs_;
  std::optional<double> penalty_;
  Matrix moments_;
  std::optional<gram::Folds> folds_;
};

class DantzigMethod : public LpMethod {
 public:
  using LpMethod::LpMethod;

 private:
  gram::L1Problem problem(gram::GramView gram, Index j) const override {
    return dantzig_problem(inputs(), gram, j);
  }
  gram::PenaltyPath penalties(const gram::L1Path& path, Index) const override {
    const auto [least, most] = std::ranges::minmax(inputs().table.solved_scale);
    return {path.largest_penalty(), most / least};
  }
  double loss(const gram::Folds& folds, int fold, Index j,
              const SparseVector& coef) const override {
    return folds.prediction_loss(fold, j, coef);
  }
  /// The variance is the residuals' mean square (Yuan 2010).
  std::optional<ColumnEstimate> estimate(Index j, const SparseVector& coef) const override {
    const gram::GramView gram = whole();
    double variance = gram.column(j)[j], size = 1;
    for (const auto [i, value] : coef) {
      double product = -2 * gram.column(i)[j];
      for (const Entry& other : coef) product += gram.column(i)[other.index] * other.value;
      variance += value * product;
      size += std::abs(value);
    }
    // An exact fit leaves only the rounding of these sums.
    return ColumnEstimate{coef, variance > 1e-14 * size * size ? variance : 0, 0, 0, {}};
  }
};

class ClimeMethod : public LpMethod {
 public:
  using LpMethod::LpMethod;

 private:
  gram::L1Problem problem(gram::GramView gram, Index j) const override {
    return clime_problem(inputs(), gram, j);
  }
  gram::PenaltyPath penalties(const gram::L1Path&, Index j) const override {
    const std::vector<double>& scale = inputs().table.solved_scale;
    // The support grows much faster than a lasso's as the penalty falls, so the steps are short.
    return {0.8, scale[j] / std::ranges::min(scale), 0.87};
  }
  double loss(const gram::Folds& folds, int fold, Index j,
              const SparseVector& coef) const override {
    return folds.precision_loss(fold, j, coef);
  }
  std::optional<ColumnEstimate> estimate(Index j, const SparseVector& coef) const override {
    return entry(coef, j) > 0 ? std::optional(as_regression(coef, j)) : std::nullopt;
  }
};

}  // namespace

std::unique_ptr<ColumnMethod> make(const Dantzig& options, const Inputs& inputs, const Team& team) {
  if (options.penalty && !(*options.penalty >= 0 && *options.penalty < HUGE_VAL)) {
    throw InputError(text("penalty must be finite and not negative, not ", *options.penalty));
  }
  return std::make_unique<DantzigMethod>(options.penalty, inputs, team);
}

std::unique_ptr<ColumnMethod> make(const CLIME& options, const Inputs& inputs, const Team& team) {
  if (options.penalty && !(*options.penalty >= 0 && *options.penalty < 1)) {
    throw InputError(
        text("penalty must be at least 0 and below 1, where CLIME's estimate is zero, ", "not ",
             *options.penalty));
  }
  return std::make_unique<ClimeMethod>(options.penalty, inputs, team);
}

std::unique_ptr<ColumnMethod> make(const GMACS& options, const Inputs& inputs, const Team& team) {
  if (!inputs.constraints.empty()) {
    throw InputError(
        "gmacs takes neither forbidden nor required: its error bound rests on every entry having "
        "the same constraint and the same cost. Use clime");
  }
  GmacsSolution solution = solve_gmacs(inputs, options.alpha, simultaneous::Tails::observed, team);
  if (options.threshold) apply_threshold(solution, inputs.table);
  return std::make_unique<GmacsMethod>(std::move(solution), inputs.table);
}

}  // namespace grank::graph
