#include "graph/refined.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "gram/products.hpp"
#include "graph/first_stage.hpp"

namespace grank::graph {
namespace {

void list_constraints(const Constraints& constraints, Index d, refine::Start& start) {
  start.forbidden.resize(d);
  start.required.resize(d);
  if (constraints.empty()) return;
  std::vector<double> weights(d, 1);
  for (Index j = 0; j < d; ++j) {
    constraints.apply(j, weights);
    weights[j] = 1;
    for (Index i = 0; i < d; ++i) {
      const double weight = std::exchange(weights[i], 1);
      if (weight != 1) (weight == 0 ? start.required : start.forbidden)[j].push_back(i);
    }
  }
}

class RefinedMethod : public ColumnMethod {
 public:
  explicit RefinedMethod(const Inputs& inputs) : inputs_(inputs) {}

  /// The columns do not separate, so the first call solves them all, and reports the progress.
  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override {
    const std::scoped_lock lock(mutex_);
    if (estimates_.empty()) estimates_ = solve(team);
    return {estimates_.begin() + first, estimates_.begin() + last};
  }

 private:
  std::vector<ColumnEstimate> solve(const Team& team) const {
    const Matrix& values = inputs_.table.values;
    const bool dense = values.cols() <= std::max(refine::kWidestLikelihood, values.rows());
    const Matrix correlations = dense ? gram::second_moments(gram::block(values), team) : Matrix();
    auto [estimates, fit] =
        refine_rank_fit(inputs_, {dense ? &correlations : nullptr, &values}, team);
    for (Index j = 0; j < values.cols(); ++j) {
      estimates[j].coef = fit.network.regression(j);
      estimates[j].residual_variance = fit.network.sigma[j] * fit.network.sigma[j];
    }
    return estimates;
  }

  Inputs inputs_;
  mutable std::mutex mutex_;
  mutable std::vector<ColumnEstimate> estimates_;
};

}  // namespace

Refinement refine_rank_fit(const Inputs& inputs, refine::Moments correlations, const Team& team) {
  const Index d = inputs.table.cols();
  auto rank_fit = FirstStage(RankLasso{}, inputs, team.stage(0.05)).fit(0, d, team.stage(0.35));
  refine::Start start;
  for (const ColumnEstimate& estimate : rank_fit) {
    start.coef.push_back(estimate.coef);
    start.sigma.push_back(std::sqrt(std::min(estimate.residual_variance, 1.0)));
  }
  if (const auto least = std::ranges::min_element(start.sigma); *least <= 1e-10) {
    throw InputError(text("column ", inputs.table.names[least - start.sigma.begin()],
                          " is fitted exactly by other columns, so it has no precision. Use more "
                          "rows or fewer required edges"));
  }
  list_constraints(inputs.constraints, d, start);
  return {std::move(rank_fit),
          refine::refine(start, correlations, inputs.table.effective_rows, team.stage(0.6))};
}

std::unique_ptr<ColumnMethod> make(const Refined&, const Inputs& inputs, const Team&) {
  return std::make_unique<RefinedMethod>(inputs);
}

}  // namespace grank::graph
