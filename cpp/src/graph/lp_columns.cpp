#include "graph/lp_columns.hpp"

#include <algorithm>
#include <cmath>

namespace grank::graph {
namespace {

std::vector<double> column_weights(const Inputs& inputs, Index j, double factor) {
  std::vector<double> weights = inputs.table.solved_scale;
  for (double& weight : weights) weight = factor / weight;
  inputs.constraints.apply(j, weights);
  return weights;
}

}  // namespace

gram::L1Problem clime_problem(const Inputs& inputs, gram::GramView gram, Index j) {
  gram::L1Problem problem{gram, std::vector<double>(gram.size),
                          column_weights(inputs, j, inputs.table.solved_scale[j])};
  problem.target[j] = problem.weights[j] = 1;
  return problem;
}

gram::L1Problem dantzig_problem(const Inputs& inputs, gram::GramView gram, Index j) {
  return {gram,
          {gram.column(j), gram.column(j) + gram.size},
          column_weights(inputs, j, 1 / inputs.table.solved_scale[j])};
}

double entry(const SparseVector& vector, Index j) {
  const auto found = std::ranges::find(vector, j, &Entry::index);
  return found == vector.end() ? 0 : found->value;
}

double largest_l1_norm(const std::vector<SparseVector>& vectors) {
  double largest = 0;
  for (const SparseVector& vector : vectors) {
    double norm = 0;
    for (const Entry& entry : vector) norm += std::abs(entry.value);
    largest = std::max(largest, norm);
  }
  return largest;
}

ColumnEstimate as_regression(const SparseVector& column, Index j) {
  ColumnEstimate estimate;
  estimate.residual_variance = 1 / entry(column, j);
  for (const auto [i, value] : column) {
    if (i != j) estimate.coef.push_back({i, -value * estimate.residual_variance});
  }
  return estimate;
}

std::vector<ColumnEstimate> fit_each(Index first, Index last, const Team& team,
                                     const std::function<ColumnEstimate(Index, const Team&)>& fit) {
  std::vector<ColumnEstimate> estimates(last - first);
  team.for_each(last - first, [&](Index task, int) {
    estimates[task] = fit(first + task, team.solo());
    team.advance(1 / static_cast<double>(last - first));
  });
  return estimates;
}

}  // namespace grank::graph
