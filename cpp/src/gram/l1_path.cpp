#include "gram/l1_path.hpp"

#include <algorithm>
#include <utility>

#include "gram/l1_highs.hpp"
#include "support/text.hpp"

namespace grank::gram {

L1Path::L1Path(L1Problem problem)
    : problem_(std::move(problem)), walk_(problem_), largest_penalty_(walk_.start()) {}

std::optional<L1Solution> L1Path::certified(double penalty, const Vertex& vertex,
                                            const std::vector<Member>& ray) const {
  if (!ray.empty()) {
    if (const auto needed = prove_infeasible(problem_, penalty, ray)) return {{{}, {}, needed}};
  }
  const auto proof = prove_optimal(problem_, penalty, vertex);
  if (!proof) return std::nullopt;
  SparseVector coef;
  for (const Member& variable : vertex.support) {
    // At a breakpoint of the path a variable is in the basis, but zero up to rounding.
    if (std::abs(variable.value) > 1e-14) coef.push_back({variable.index, variable.value});
  }
  std::ranges::sort(coef, {}, &Entry::index);
  return {{std::move(coef), *proof, std::nullopt}};
}

std::optional<L1Solution> L1Path::try_solve(double penalty, const Team& team) {
  walk_.move_to(penalty, team);
  if (auto guess = certified(penalty, walk_.vertex(), walk_.ray())) return guess;
  // A basis that misled the walk may also mislead HiGHS, so the second try starts from nothing.
  for (const Vertex& start : {walk_.vertex(), Vertex()}) {
    const HighsAnswer answer = solve_in_highs(problem_, penalty, start, team);
    // The walk refines HiGHS's values to rounding, and goes on from its basis.
    if (answer.status == lp::Status::optimal) walk_.adopt(answer.vertex, penalty);
    if (auto solution = certified(penalty, walk_.vertex(), answer.ray)) return solution;
  }
  return std::nullopt;
}

L1Solution L1Path::solve(double penalty, const Team& team) {
  if (auto solution = try_solve(penalty, team)) return *std::move(solution);
  throw SolverError(text("a linear program could not be certified at the penalty ", penalty,
                         ". Remove nearly collinear columns, or use a larger penalty"));
}

}  // namespace grank::gram
