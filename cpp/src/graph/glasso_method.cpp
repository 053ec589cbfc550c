// The graphical lasso as a method: its weights, its cross-validation and its stopping rule.
#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "gram/cross_validation.hpp"
#include "gram/glasso.hpp"
#include "gram/products.hpp"
#include "graph/lasso_methods.hpp"

namespace grank::graph {
namespace {

constexpr double kResidual = 1e-6;
constexpr double kFoldChange = 0.1;
constexpr double kTuningShare = 0.7;

/// tr(H Theta) - log det Theta on the rows that a fold leaves out. Nothing if Theta is indefinite.
std::optional<double> held_out_loss(const gram::Folds& folds, int fold,
                                    const gram::SparsePrecision& precision, const Team& team) {
  const Index d = std::ssize(precision.diagonal);
  Matrix dense = zeros(d, d);
  double trace = 0;
  for (Index j = 0; j < d; ++j) {
    dense(j, j) = precision.diagonal[j];
    trace += dense(j, j) * folds.held_out(fold, j, j);
    for (const auto [i, value] : precision.off_diagonal[j]) {
      dense(i, j) = value;
      trace += value * folds.held_out(fold, i, j);
    }
  }
  const auto log_determinant = gram::log_determinant(dense, team);
  return log_determinant ? std::optional(trace - *log_determinant) : std::nullopt;
}

/// Ranking the penalties needs only rough solutions.
double fold_loss(gram::Glasso& solver, const gram::Folds& folds, int fold, const Team& team) {
  double enough = kFoldChange;
  solver.sweep(team);  // It can change W little and still leave Theta far off.
  while (true) {
    const double change = solver.sweep(team);
    if (solver.exact_fit() >= 0) return HUGE_VAL;
    if (change > enough) continue;
    if (const auto loss = held_out_loss(folds, fold, solver.precision(), team)) return *loss;
    enough = change / 4;
  }
}

class GlassoMethod : public ColumnMethod {
 public:
  GlassoMethod(std::optional<double> penalty, const Inputs& inputs)
      : penalty_(penalty), inputs_(inputs) {
    for (const double scale : inputs.table.solved_scale) unit_weights_.push_back(1 / scale);
  }

  /// The columns do not separate, so the first call solves them all, and reports the progress.
  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override {
    const std::scoped_lock lock(mutex_);
    if (estimates_.empty()) estimates_ = solve(team);
    return {estimates_.begin() + first, estimates_.begin() + last};
  }

 private:
  gram::PairWeights weights() const {
    return [this](Index j, double penalty, std::vector<double>& weights) {
      const double factor = penalty * unit_weights_[j];
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = factor * unit_weights_[i];
      inputs_.constraints.apply(j, weights);
    };
  }

  std::vector<ColumnEstimate> solve(const Team& team) const {
    const Matrix& values = inputs_.table.values;
    if (penalty_) {
      const Matrix moments = gram::second_moments(gram::block(values), team);
      return solve_at(gram::symmetric_view(moments), *penalty_, team);
    }
    const gram::Folds folds(values, team);
    const double penalty = tune(folds, team.stage(kTuningShare));
    return solve_at(folds.whole(), penalty, team.stage(1 - kTuningShare));
  }

  /// From the penalty at which the first edge enters.
  gram::PenaltyPath path(gram::GramView moments) const {
    const auto [least, most] = std::ranges::minmax(unit_weights_);
    // Each step past the best penalty is denser than the last, and costs the most.
    gram::PenaltyPath path{.largest = 1e-3 / (most * most),
                           .spread = most / least,
                           .ratio = 0.7,
                           .patience = moments.size <= 500 ? 2 : 1};
    std::vector<double> column(moments.size);
    for (Index j = 0; j < moments.size; ++j) {
      weights()(j, 1, column);
      for (Index i = 0; i < j; ++i) {
        if (column[i] == 0) continue;
        path.largest = std::max(path.largest, std::abs(moments.column(j)[i]) / column[i]);
      }
    }
    return path;
  }

  double tune(const gram::Folds& folds, const Team& team) const {
    std::vector<gram::Glasso> solvers;
    solvers.reserve(gram::kFolds);
    for (int fold = 0; fold < gram::kFolds; ++fold) {
      solvers.emplace_back(folds.training(fold), weights());
    }
    // The length of the path is unknown, so each step counts as a share of what is left.
    std::vector<double> left(gram::kFolds, 1.0 / gram::kFolds);
    const auto loss = [&](int fold, double penalty) {
      solvers[fold].lower_penalty(penalty, team);
      const double value = fold_loss(solvers[fold], folds, fold, team);
      team.advance(left[fold] / 10);
      left[fold] *= 0.9;
      return value;
    };
    const double penalty = gram::cross_validate(path(folds.whole()), loss, team);
    for (const double share : left) team.advance(share);
    return penalty;
  }

  std::vector<ColumnEstimate> solve_at(gram::GramView moments, double penalty,
                                       const Team& team) const {
    gram::Glasso solver(moments, weights());
    solver.lower_penalty(penalty, team);
    double residual_per_change = 0.1, done = 0;
    while (true) {
      const double change = solver.sweep(team);
      const Index exact = solver.exact_fit();
      if (exact >= 0) refuse_exact_fit(inputs_.table.names[exact], penalty);
      // The residual falls geometrically, so its logarithm measures the progress.
      const double guess = residual_per_change * change;
      const double reached = std::clamp(std::log(guess) / std::log(kResidual), done, 1.0);
      team.advance(reached - std::exchange(done, reached));
      if (guess > kResidual) continue;
      const gram::SparsePrecision precision = solver.precision();
      const double residual = solver.residual(precision, team);
      if (residual <= kResidual) return as_regressions(precision, penalty, residual);
      residual_per_change = residual / std::max(change, 1e-30);
    }
  }

  /// With E = W Theta - I, the duality gap is tr E - log det(I + E). For e = |E|_F below 1 that is
  /// at most e^2 / (2 - 2e), and Theta is positive definite. Each column reports its share.
  static std::vector<ColumnEstimate> as_regressions(const gram::SparsePrecision& precision,
                                                    double penalty, double residual) {
    const Index d = std::ssize(precision.diagonal);
    const double gap = residual * residual / (2 - 2 * residual * std::sqrt(static_cast<double>(d)));
    std::vector<ColumnEstimate> estimates;
    for (Index j = 0; j < d; ++j) {
      const double variance = 1 / precision.diagonal[j];
      estimates.push_back({precision.off_diagonal[j], variance, penalty, gap, {}});
      for (Entry& entry : estimates.back().coef) entry.value *= -variance;
    }
    return estimates;
  }

  std::optional<double> penalty_;
  Inputs inputs_;
  std::vector<double> unit_weights_;
  mutable std::mutex mutex_;
  mutable std::vector<ColumnEstimate> estimates_;
};

}  // namespace

std::unique_ptr<ColumnMethod> make(const GLasso& options, const Inputs& inputs, const Team& team) {
  check_penalty(options.penalty);
  const auto d = static_cast<double>(inputs.table.cols());
  const int copies =
      options.penalty ? 2 : 1 + 2 * gram::kFolds + std::min(team.size(), gram::kFolds);
  require_memory(8 * copies * d * d, "glasso",
                 options.penalty ? "Use rank_lasso, which needs no dense matrix."
                                 : "Give a penalty, or use rank_lasso.");
  return std::make_unique<GlassoMethod>(options.penalty, inputs);
}

}  // namespace grank::graph
