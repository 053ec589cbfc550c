#include "graph/first_stage.hpp"

#include <cmath>

#include "rank/lambda.hpp"

namespace grank::graph {

FirstStage::FirstStage(const RankLasso& rule, const Inputs& inputs, const Team& team)
    : inputs_(inputs),
      design_(table().values, table().cols(), team),
      lambdas_(rank::simulate_lambda(design_, table().solved_scale, rule, table().seed, team)) {
  for (const double scale : table().solved_scale) unit_weights_.push_back(1 / scale);
  for (const double factor : table().inflation) lingering_.push_back(std::sqrt(factor - 1));
  const double lost = static_cast<double>(table().rows()) / table().free_rows;
  for (double& lambda : lambdas_) lambda *= std::sqrt(lost);
  for (std::size_t j = 0; j < table().tie_relief.size(); ++j) lambdas_[j] *= table().tie_relief[j];
}

std::vector<ColumnEstimate> FirstStage::fit(Index first, Index last, const Team& team) const {
  const auto solutions = solve(first, last, team);
  std::vector<ColumnEstimate> estimates;
  for (Index j = first; j < last; ++j) estimates.push_back(estimate(j, solutions[j - first]));
  return estimates;
}

std::vector<rank::Solution> FirstStage::solve(Index first, Index last, const Team& team,
                                              const Adjust& adjust) const {
  const auto describe = [&](Index task, rank::Problem& problem) {
    const Index j = first + task;

    problem.column = j;
    problem.start.clear();
    problem.width = table().tie_widths.empty() ? 0 : table().tie_widths[j];
    problem.noise = table().tie_noise.data();
    if (adjust) {
      adjust(j, problem);
    } else {
      set_weights(lambda(j), problem.weights);
    }
    for (std::size_t i = 0; i < lingering_.size(); ++i) {
      problem.weights[i] *= std::sqrt(1 + lingering_[i] * lingering_[j]);
    }
    inputs_.constraints.apply(j, problem.weights);
  };
  return rank::solve_all(design_, last - first, describe, team);
}

void FirstStage::set_weights(double penalty, std::vector<double>& weights) const {
  weights.resize(unit_weights_.size());
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = penalty * unit_weights_[i];
}

ColumnEstimate FirstStage::estimate(Index j, const rank::Solution& solution) const {
  return {solution.coef, solution.residual_variance, lambda(j), solution.proof.gap, {}};
}

std::unique_ptr<ColumnMethod> make(const RankLasso& options, const Inputs& inputs,
                                   const Team& team) {
  return std::make_unique<FirstStage>(options, inputs, team);
}

}  // namespace grank::graph
