// A loss that fits all links at once, each under its own ridge penalty.
#pragma once

#include <memory>

#include "refine/moments.hpp"
#include "support/team.hpp"

namespace grank::refine {

class Model {
 public:
  virtual ~Model() = default;

  /// Moves the values and sigma to the optimum, to about `tolerance` in a partial correlation.
  virtual void refit(Network& network, double tolerance, const Team& team) = 0;

  /// After a refit, goes closer to the optimum where nearly collinear columns call for it.
  virtual void polish(Network& /*network*/, double /*tolerance*/, const Team& /*team*/) {}

  /// The correlations through which the neighbours of a column predict the other columns.
  virtual Moments implied() const = 0;

  /// The loss's curvature in a link, given the `leftover` of each of its ends: the variance that
  /// the neighbours of the other end leave of it, over its residual variance.
  virtual double curvature(double value, double leftover_a, double leftover_b) const = 0;
};

/// The information in one row about a link. It is 1 where no other link helps to pin it down.
inline double information(double leftover_a, double leftover_b) {
  const double sum = leftover_a + leftover_b;
  return sum * sum / (sum + 2);
}

/// The Gaussian likelihood. It borrows the dense `correlations`, and holds another such matrix.
std::unique_ptr<Model> likelihood(const Matrix& correlations);

/// Score matching, which needs only the correlations among each column's neighbours.
std::unique_ptr<Model> score_matching(Moments correlations);

}  // namespace grank::refine
