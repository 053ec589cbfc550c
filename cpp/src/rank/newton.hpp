// Proximal Newton steps on the rank loss. They bring b so close to the optimum
// that only a few pairs of residuals are still in the wrong order.
#pragma once

#include <vector>

#include "gram/lasso.hpp"
#include "rank/curvature.hpp"
#include "rank/smoothed.hpp"

namespace grank::rank {

struct Approach {
  bool arrived = false;
  int steps = 0;
  double swaps = 0;    ///< Roughly how many pairs are still in the wrong order.
  double density = 0;  ///< Of the pairwise differences at 0.
};

class Newton {
 public:
  explicit Newton(const Team& team) : team_(team) {}

  /// Improves point.coef for `response`, whose typical spread is `scale`, and leaves `point`
  /// evaluated. Unless the response is `perturbed`, it gives up at large groups of ties.
  Approach approach(Subproblem& problem, const double* response, double scale, bool perturbed,
                    Iterate& point);

 private:
  bool approach_smoothed(Subproblem& problem, const double* response, Iterate& point);
  double propose(const Subproblem& problem, const Iterate& point, double density, bool perturbed);
  double search_line(const Subproblem& problem, const double* response, double swaps,
                     Iterate& point);

  const Team& team_;
  Curvature curvature_;
  SmoothedGradient smoothed_;
  gram::Lasso lasso_;
  SparseVector support_;
  std::vector<double> origin_, target_;
};

}  // namespace grank::rank
