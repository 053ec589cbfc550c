// A factor behind many columns, such as a market or a batch, makes the graph dense and weak. A few
// neighbours cannot stand in for it, so what they leave of it would link every pair. Shrinking the
// factor's eigenvalue from lambda to tau adds (1 / tau - 1 / lambda) vv' to the precision matrix.
// That makes it sparse again, and is taken back afterwards.
#pragma once

#include <set>
#include <vector>

#include "inference/partials.hpp"

namespace grank::inference {

/// A strong factor hides weaker ones, which show only in the next pass.
constexpr int kMostPasses = 3;

class CommonFactors {
 public:
  /// Finds the leading principal components, and shrinks those that are plainly factors.
  CommonFactors(Sample& sample, const Team& team);

  bool found() const { return !shrunk_.empty(); }

  /// Shrinks, in the sample, each further component that shows in these estimates. Returns whether
  /// there was one. Less evidence will do where factors are already `suspected`.
  bool shrink(const std::vector<Partial>& partials, bool suspected, const Team& team);

  /// Turns estimates for the shrunk sample, whose residuals have the SDs `sigma`, into those for
  /// the original. The sample gets its values and correlations back, and a note.
  void restore(std::vector<Partial>& partials, const std::vector<double>& sigma);

 private:
  double aspect(Index k) const;
  Index count_above_noise(double multiple) const;
  bool shrink_above(double trace, Index candidates, const std::vector<Partial>& partials,
                    const Team& team);
  std::vector<double> traces(const std::vector<Partial>& partials, const Team& team) const;
  void rebuild_sample(const Team& team);

  Sample& sample_;
  Matrix directions_;
  std::vector<double> eigenvalues_;
  std::set<Index> shrunk_;
  double tau_ = 1;
  std::vector<double> scales_;    ///< The SD of each shrunk column.
  Matrix values_, correlations_;  ///< The originals, while the sample is shrunk.
};

}  // namespace grank::inference
