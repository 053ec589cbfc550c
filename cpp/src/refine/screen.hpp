// Finds, among all pairs of columns, the few that a fit explains worst.
#pragma once

#include <optional>

#include "rank/design.hpp"
#include "refine/moments.hpp"

namespace grank::refine {

class Screen {
 public:
  /// `closed` lists, for each column, those that it may not gain as neighbours.
  Screen(Moments correlations, const std::vector<std::vector<Index>>& closed, const Team& team);

  /// The network's links, and for each column those others that its residual covaries with most.
  /// The new links have a value of 0.
  Links candidates(const Network& network, Moments implied, const Team& team) const;

 private:
  /// out(i, j - first) is proportional to the covariance of column i and the residual of column j.
  void covariances(const Network& network, Moments implied, Index first, Matrix& out) const;

  Moments correlations_;
  const std::vector<std::vector<Index>>& closed_;
  std::optional<rank::Design> design_;
};

}  // namespace grank::refine
