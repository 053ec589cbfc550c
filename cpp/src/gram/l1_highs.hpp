// Solves an L1Problem in HiGHS, on a working set that grows until nothing outside it is violated.
//
// One set serves as rows and as variables. G is positive semidefinite, so a null vector of that
// block is one of G: the small LP is infeasible only if the whole one is.
#pragma once

#include "gram/l1_problem.hpp"
#include "lp/highs_solver.hpp"
#include "support/team.hpp"

namespace grank::gram {

struct HighsAnswer {
  lp::Status status;
  Vertex vertex;            ///< If optimal.
  std::vector<Member> ray;  ///< If infeasible.
};

/// `start` gives the first working set and basis, and may be empty.
HighsAnswer solve_in_highs(const L1Problem& problem, double penalty, const Vertex& start,
                           const Team& team);

}  // namespace grank::gram
