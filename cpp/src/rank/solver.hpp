// Many weighted rank lassos on one design, each solved exactly and certified.
#pragma once

#include <functional>
#include <vector>

#include "rank/working_set.hpp"

namespace grank::rank {

struct SolveOptions {
  bool guess_vertex = true;
  double* dual = nullptr;  ///< Receives the dual, where there is one problem.
};

/// describe(task, problem) fills in every field of each problem. A solution depends on its own
/// problem alone, and not on the threads or on the other problems.
std::vector<Solution> solve_all(const Design& design, Index count,
                                const std::function<void(Index, Problem&)>& describe,
                                const Team& team, const SolveOptions& options = {});

}  // namespace grank::rank
