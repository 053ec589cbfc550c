// Simultaneous bounds on the errors of sample covariances or correlations.
//
// Zhang's (2011) bounds take each entry's variance from the Gaussian. Where the observed variance
// is larger by some ratio, the bound is widened by the root of that ratio: it is self-normalised.
#pragma once

#include <vector>

#include "gram/kappa.hpp"
#include "grank/simultaneous.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::gram {

class MomentBounds {
 public:
  /// `values` are standardised, and worth `rows` independent rows.
  MomentBounds(const Matrix& values, double rows, Moment moment, simultaneous::Tails tails,
               double alpha, const Team& team);

  const Matrix& correlations() const { return correlations_; }
  double kappa() const { return kappa_; }

  /// Over the product of the two SDs. Infinite for covariances where kappa is 1 or more.
  double half_width(Index i, Index j) const;

  /// The xi that Zhang's bounds give for all entries at once, for columns of these SDs.
  double gaussian_bound(const std::vector<double>& scale) const;
  /// The same, widened if the observed variances would make it fail more often than alpha.
  double uniform_bound(const std::vector<double>& scale, const Team& team) const;

 private:
  void measure_tails(const Matrix& values, const Team& team);
  double gaussian_half_width(Index i, Index j) const;
  double miss_probability(double bound, const std::vector<double>& scale, const Team& team) const;

  Moment moment_;
  double rows_, alpha_, kappa_;
  Matrix correlations_;
  Matrix variance_ratios_;  ///< Observed over Gaussian. Empty if the tails are taken as Gaussian.
};

}  // namespace grank::gram
