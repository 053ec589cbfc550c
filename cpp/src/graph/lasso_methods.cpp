#include "graph/lasso_methods.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "gram/cross_validation.hpp"
#include "gram/products.hpp"
#include "gram/scaled_lasso.hpp"
#include "gram/wide_lasso.hpp"

namespace grank::graph {
namespace {

using gram::ScaleRule;

/// Past this many columns the Gram matrix takes over 130 MB, and a fixed penalty does without it.
constexpr Index kWidestGram = 4096;
constexpr Index kWideBatch = 24;
constexpr int kMostRaises = 4;

/// A scaled lasso for each column, at one penalty or at each column's cross-validated one.
class NodewiseLasso : public ColumnMethod {
 public:
  /// With neither a `given` nor a `usual` penalty, it cross-validates.
  NodewiseLasso(ScaleRule rule, std::optional<double> given, std::optional<double> usual,
                const Inputs& inputs, const Team& team)
      : rule_(rule),
        penalty_(given ? given : usual),
        raises_(given ? 0 : kMostRaises),
        inputs_(inputs) {
    check_penalty(given);
    for (const double scale : table().solved_scale) inverse_scale_.push_back(1 / scale);
    const auto [least, most] = std::ranges::minmax(table().solved_scale);
    spread_ = most / least;
    if (!penalty_) {
      folds_ = std::make_unique<gram::Folds>(table().values, team);
    } else if (!is_wide()) {
      moments_ = gram::second_moments(gram::block(table().values), team);
    }
    team.advance(1);
  }

  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override {
    if (penalty_ && is_wide()) return fit_wide(first, last, *penalty_, team);
    std::vector<ColumnEstimate> estimates(last - first);
    std::vector<Workspace> workspaces(team.size());
    team.for_each(last - first, [&](Index task, int worker) {
      estimates[task] = fit_column(first + task, workspaces[worker], team.solo());
      team.advance(1 / static_cast<double>(last - first));
    });
    return estimates;
  }

 private:
  struct alignas(64) Workspace {
    std::vector<double> unit_weights;
    gram::ScaledLasso lasso;
    std::array<gram::ScaledLasso, gram::kFolds> fold_lassos;
  };

  const prepare::Table& table() const { return inputs_.table; }
  bool is_wide() const { return table().cols() > std::max(kWidestGram, table().rows()); }

  /// The weights that, on the standardised table, penalise the coefficients on the solved scale.
  void set_unit_weights(Index j, std::vector<double>& weights) const {
    const double own = rule_ == ScaleRule::none      ? inverse_scale_[j]
                       : rule_ == ScaleRule::inverse ? table().solved_scale[j]
                                                     : 1;
    weights.resize(inverse_scale_.size());
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = own * inverse_scale_[i];
    inputs_.constraints.apply(j, weights);
  }

  /// A penalty that the user did not give is raised until solve(penalty) no longer fits exactly.
  template <class Solve>
  ColumnEstimate finish(Index j, gram::Regression regression, double penalty,
                        const Solve& solve) const {
    for (int raise = 0; regression.residual_variance == 0; ++raise) {
      if (raise == raises_) refuse_exact_fit(table().names[j], penalty);
      const double most = rule_ == ScaleRule::inverse ? (1 + penalty) / 2 : HUGE_VAL;
      penalty = std::min(std::numbers::sqrt2 * penalty, most);
      regression = solve(penalty);
    }
    std::ranges::sort(regression.coef, {}, &Entry::index);
    return {std::move(regression.coef),
            regression.residual_variance,
            penalty,
            regression.duality_gap,
            {}};
  }

  ColumnEstimate fit_column(Index j, Workspace& work, const Team& team) const {
    set_unit_weights(j, work.unit_weights);
    const double penalty = penalty_ ? *penalty_ : tune(j, work, team);
    const gram::GramView moments = folds_ ? folds_->whole() : gram::symmetric_view(moments_);
    const auto solve = [&](double lambda) {
      work.lasso.start(rule_, moments, j, work.unit_weights.data());
      return work.lasso.solve(lambda, team) ? work.lasso.regression() : gram::Regression{};
    };
    return finish(j, solve(penalty), penalty, solve);
  }

  std::vector<ColumnEstimate> fit_wide(Index first, Index last, double penalty,
                                       const Team& team) const {
    const auto weights = [this](Index j, std::vector<double>& out) { set_unit_weights(j, out); };
    std::vector<ColumnEstimate> estimates(last - first);
    const Index batches = (last - first + kWideBatch - 1) / kWideBatch;
    team.for_each(batches, [&](Index batch, int) {
      const Index begin = first + batch * kWideBatch, end = std::min(begin + kWideBatch, last);
      const auto solve = [&](Index from, Index to, double lambda) {
        return gram::solve_wide(table().values, from, to, rule_, lambda, weights, team.solo());
      };
      const auto regressions = solve(begin, end, penalty);
      for (Index j = begin; j < end; ++j) {
        estimates[j - first] = finish(j, regressions[j - begin], penalty,
                                      [&](double lambda) { return solve(j, j + 1, lambda)[0]; });
      }
      team.advance(1 / static_cast<double>(batches));
    });
    return estimates;
  }

  double tune(Index j, Workspace& work, const Team& team) const {
    work.lasso.start(ScaleRule::none, folds_->whole(), j, work.unit_weights.data());
    double largest = work.lasso.largest_lambda(team);
    // SCIO penalises the diagonal too, so its penalty matters even where no edge can enter.
    if (rule_ == ScaleRule::inverse) largest = std::clamp(largest / (1 + largest), 0.1, 0.99);
    for (int fold = 0; fold < gram::kFolds; ++fold) {
      work.fold_lassos[fold].start(rule_, folds_->training(fold), j, work.unit_weights.data());
    }
    const auto loss = [&](int fold, double penalty) {
      gram::ScaledLasso& lasso = work.fold_lassos[fold];
      if (!lasso.solve(penalty, team)) return HUGE_VAL;
      const double square = folds_->prediction_loss(fold, j, lasso.coef());
      // For t = (e_j - b) / tau, this is t'Ht / 2 - t_j.
      return rule_ == ScaleRule::inverse ? (square / (2 * lasso.tau()) - 1) / lasso.tau() : square;
    };
    return gram::cross_validate({.largest = largest, .spread = spread_}, loss, team);
  }

  ScaleRule rule_;
  std::optional<double> penalty_;
  int raises_;
  Inputs inputs_;
  std::vector<double> inverse_scale_;
  double spread_;
  Matrix moments_;
  std::unique_ptr<gram::Folds> folds_;
};

/// sqrt(log d / n), times the largest scale, since the gradient of noise grows with it.
double universal_penalty(const prepare::Table& table) {
  return std::ranges::max(table.solved_scale) *
         std::sqrt(std::log(static_cast<double>(table.cols())) / table.effective_rows);
}

}  // namespace

void check_penalty(std::optional<double> penalty) {
  if (penalty && !(*penalty >= 0 && std::isfinite(*penalty))) {
    throw InputError(text("penalty must be finite and not negative, not ", *penalty));
  }
}

void refuse_exact_fit(const std::string& name, double penalty) {
  throw InputError(text("at penalty=", penalty, " column ", name,
                        " is fitted exactly by other columns, so it has no precision. Use more "
                        "rows, a larger penalty or fewer required edges"));
}

std::unique_ptr<ColumnMethod> make(const Tiger& options, const Inputs& inputs, const Team& team) {
  const double usual = universal_penalty(inputs.table);
  return std::make_unique<NodewiseLasso>(ScaleRule::square_root, options.penalty, usual, inputs,
                                         team);
}

std::unique_ptr<ColumnMethod> make(const PMLE& options, const Inputs& inputs, const Team& team) {
  const double usual = 2 * universal_penalty(inputs.table);
  return std::make_unique<NodewiseLasso>(ScaleRule::likelihood, options.penalty, usual, inputs,
                                         team);
}

std::unique_ptr<ColumnMethod> make(const Neighborhood& options, const Inputs& inputs,
                                   const Team& team) {
  return std::make_unique<NodewiseLasso>(ScaleRule::none, options.penalty, std::nullopt, inputs,
                                         team);
}

std::unique_ptr<ColumnMethod> make(const SCIO& options, const Inputs& inputs, const Team& team) {
  if (options.penalty && *options.penalty >= 1) {
    throw InputError(text("penalty must be below 1 for scio, whose estimate is otherwise 0, not ",
                          *options.penalty));
  }
  return std::make_unique<NodewiseLasso>(ScaleRule::inverse, options.penalty, std::nullopt, inputs,
                                         team);
}

}  // namespace grank::graph
