// Where the support nears the number of rows, the residuals gather in large tied groups, and the
// pair LP is too degenerate for a simplex. An interior-point method does not mind. It works on all
// pairs, whose normal equations are X'LX for a weighted Laplacian L, in O(n^2 k + k^3) a step.
#pragma once

#include "rank/subproblem.hpp"

namespace grank::rank {

/// Leaves a near-optimal b in point.coef and its dual in point.scores, for the certificate to
/// judge.
void solve_from_interior(const Subproblem& problem, Iterate& point, const Team& team);

}  // namespace grank::rank
