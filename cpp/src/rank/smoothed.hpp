// The gradient of the rank loss with ranks read off a histogram. It streams through the rows twice
// and sorts nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "rank/subproblem.hpp"

namespace grank::rank {

class SmoothedGradient {
 public:
  /// Sets point.gradient, overwrites the residuals, and returns the mean density at them.
  double evaluate(const Subproblem& problem, const double* response, Iterate& point);
  /// After evaluate(), overwrites the scores with the density at each of the n residuals.
  void write_densities(Index n, Iterate& point) const;
  /// How many pairs are in the wrong order where this gradient is optimal.
  static double error_in_swaps(const Subproblem& problem);

 private:
  double tabulate(Index n);

  double scale_ = 0;
  std::vector<std::int32_t> counts_;
  std::vector<double> edges_;
};

}  // namespace grank::rank
