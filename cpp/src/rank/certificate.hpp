// The proof that (b, u) is optimal, whichever solver made it. The dual maximises u'y over the u
// with |X'u| <= w that lie in the convex hull of the permutations of phi.
#pragma once

#include <vector>

#include "rank/subproblem.hpp"

namespace grank::rank {

struct Certificate {
  double loss = 0;
  double objective = 0;
  double residual_variance = 0;
  /// |objective - u'y| over the mean of |y - mean(y)|, which is at most the loss at b = 0.
  double gap = 0;
  double bound_excess = 0;  ///< The largest |X'u| - w.
  double hull_excess = 0;

  bool proves(double allowed_gap) const {
    constexpr double kRounding = 1e-11;
    return gap <= allowed_gap && bound_excess <= kRounding && hull_excess <= kRounding;
  }
};

/// Checks point.coef and the dual in point.scores on the subproblem's columns. It reads nothing
/// else of `point` but its order, as a hint, and leaves the sorted residuals there.
Certificate certify(const Subproblem& problem, Iterate& point);

}  // namespace grank::rank
