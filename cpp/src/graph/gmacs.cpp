#include "graph/gmacs.hpp"

#include <algorithm>
#include <cmath>

#include "gram/moment_bounds.hpp"
#include "gram/products.hpp"
#include "graph/lp_columns.hpp"

namespace grank::graph {
namespace {

/// The least feasible penalty from `floor` up that is at least `factor` times the LP's optimum.
/// The optimum is convex in the penalty, so each dual's line gives a lower bound on it.
double least_penalty(gram::L1Problem problem, double factor, double floor, const Team& team) {
  constexpr int kMostRounds = 200;
  gram::L1Path path(std::move(problem));
  double penalty = 1;
  for (int round = 0; round < kMostRounds; ++round) {
    // Falling by steps, it never walks far into the dense end of the path.
    penalty = std::max(floor, 0.7 * penalty);
    const gram::L1Solution solution = path.solve(penalty, team);
    if (solution.needed_penalty) {
      floor = *solution.needed_penalty * (1 + 10 * gram::kNullShare);
      continue;
    }
    const auto [offset, slope] = solution.proof.line;
    floor = std::max(floor, factor * offset / (1 + factor * slope));
    if (std::abs(floor - penalty) <= 1e-12 * penalty) return floor;
  }
  throw SolverError("GMACS's penalty did not settle. Remove nearly collinear columns");
}

double shared_penalty(const Inputs& inputs, gram::GramView gram, const GmacsSolution& solution,
                      const Team& team) {
  // A batch starts from the penalty of those before it, whatever the number of threads.
  constexpr Index kBatch = 64;
  double penalty = 0;
  for (Index first = 0; first < gram.size; first += kBatch) {
    std::vector<double> least(std::min(kBatch, gram.size - first));
    team.for_each(std::ssize(least), [&](Index task, int) {
      const Index j = first + task;
      const double factor = solution.xi / (solution.scale[j] * solution.scale[j]);
      least[task] = least_penalty(clime_problem(inputs, gram, j), factor, penalty, team.solo());
      team.advance(1 / static_cast<double>(gram.size));
    });
    penalty = std::ranges::max(least);
  }
  return penalty;
}

void solve_row(const Inputs& inputs, gram::GramView gram, Index j, GmacsSolution& solution,
               const Team& team) {
  gram::L1Problem problem = clime_problem(inputs, gram, j);
  gram::L1Solution row = gram::L1Path(problem).solve(solution.penalty, team);
  if (row.needed_penalty) {
    throw SolverError(text("column ", inputs.table.names[j], " is infeasible at GMACS's penalty"));
  }
  std::ranges::fill(problem.weights, HUGE_VAL);
  for (const Entry& entry : row.coef) problem.weights[entry.index] = 0;
  solution.refitted[j] = gram::L1Path(std::move(problem)).solve(0, team).coef;
  solution.rows[j] = std::move(row.coef);
  solution.gaps[j] = row.proof.gap;
  for (SparseVector* vector : {&solution.rows[j], &solution.refitted[j]}) {
    for (auto& [i, value] : *vector) value /= solution.scale[i] * solution.scale[j];
  }
}

}  // namespace

GmacsSolution solve_gmacs(const Inputs& inputs, double alpha, simultaneous::Tails tails,
                          const Team& team) {
  const prepare::Table& table = inputs.table;
  const Index d = table.cols();
  const bool standardized = std::ranges::count(table.solved_scale, 1.0) == d;
  const auto moment = standardized ? gram::Moment::correlation : gram::Moment::covariance;
  const gram::MomentBounds bounds(table.values, table.effective_rows, moment, tails, alpha, team);
  if (!standardized && bounds.kappa() >= 1) {
    throw InputError(text("the sample is too small to bound the covariances of ", d,
                          " columns, which takes more than ",
                          gram::rows_for_kappa(moment, 1, d, alpha),
                          " independent rows. Standardize, to bound the correlations"));
  }
  GmacsSolution solution;
  solution.scale = table.solved_scale;
  // The bounds are for the unbiased covariance.
  const double unbiased = standardized ? 1 : std::sqrt(table.free_rows / (table.free_rows - 1));
  for (double& scale : solution.scale) scale *= unbiased;
  solution.xi = bounds.uniform_bound(solution.scale, team);
  if (const double gaussian = bounds.gaussian_bound(solution.scale); solution.xi > gaussian) {
    solution.notes.push_back(text("The observed fourth moments widened xi from ", gaussian,
                                  ", its value for Gaussian data, to ", solution.xi, "."));
  }
  const gram::GramView gram = gram::symmetric_view(bounds.correlations());
  solution.penalty = shared_penalty(inputs, gram, solution, team.stage(0.6));
  solution.rows.resize(d);
  solution.refitted.resize(d);
  solution.gaps.resize(d);
  team.for_each(d, [&](Index j, int) {
    solve_row(inputs, gram, j, solution, team.solo());
    team.advance(0.4 / static_cast<double>(d));
  });
  solution.norm = largest_l1_norm(solution.rows);
  return solution;
}

std::vector<ColumnEstimate> GmacsMethod::fit(Index first, Index last, const Team& team) const {
  return fit_each(first, last, team, [this](Index j, const Team&) { return estimate(j); });
}

std::vector<std::string> GmacsMethod::notes() const {
  std::vector<Index> lost;
  for (Index j = 0; j < solution_.size(); ++j) {
    if (!(entry(solution_.rows[j], j) > 0)) lost.push_back(j);
  }
  std::vector<std::string> notes = solution_.notes;
  if (lost.empty()) return notes;
  notes.push_back(text("GMACS's penalty of ", solution_.penalty,
                       " leaves no positive precision to ", table_.names.phrase(lost),
                       ", so each is regressed on nothing. One bound ",
                       "serves all entries: standardize columns of unlike scales."));
  return notes;
}

ColumnEstimate GmacsMethod::estimate(Index j) const {
  SparseVector row = solution_.rows[j];
  for (auto& [i, value] : row) value *= table_.solved_scale[i] * table_.solved_scale[j];
  ColumnEstimate estimate = entry(row, j) > 0 ? as_regression(row, j) : ColumnEstimate();
  estimate.lambda = solution_.penalty;
  estimate.duality_gap = solution_.gaps[j];
  estimate.details = {
      {"xi", {solution_.xi}}, {"t", {solution_.t()}}, {"threshold", {solution_.threshold()}}};
  return estimate;
}

}  // namespace grank::graph
