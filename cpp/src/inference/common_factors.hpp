// A factor behind many columns, such as a market or a batch, makes the graph dense and weak. A few
// neighbours cannot stand in for it, so what they leave of it would link every pair. Shrinking its
// principal component to the size of the others leaves the sparse graph beneath it, and the
// factor is put back once that is estimated.
#pragma once

#include <set>
#include <vector>

#include "inference/partials.hpp"
#include "refine/links.hpp"

namespace grank::inference {

/// A strong factor hides weaker ones, which show only in the next pass.
constexpr int kMostPasses = 3;

class CommonFactors {
 public:
  /// Finds the leading principal components, and shrinks those that are plainly factors.
  CommonFactors(Sample& sample, const Team& team);

  Index count() const { return std::ssize(shrunk_); }

  /// Shrinks, in the sample, each further component that shows in these estimates. Returns whether
  /// there was one.
  bool shrink(const std::vector<Partial>& partials, const Team& team);

  /// Shrinks leading components up to this count, as far as they stand out from noise.
  void shrink_at_least(Index wanted, const Team& team);

  /// Turns estimates for the shrunk sample, which rest on `network`, into those for the original.
  /// The sample gets its values and correlations back, and a note.
  void finish(std::vector<Partial>& partials, const refine::Network& network, const Team& team);

 private:
  double aspect(Index k) const;
  Index count_above_noise(double multiple) const;
  bool shrink_above(double trace, Index candidates, const std::vector<Partial>& partials,
                    const Team& team);
  bool apply(std::size_t before, const Team& team);
  void rebuild_sample(const Team& team);
  Matrix loadings(const std::vector<double>& sigma, const std::vector<refine::Link>& links) const;
  std::vector<double> put_back(std::vector<Partial>& partials, const refine::Network& network,
                               const Team& team) const;

  Sample& sample_;
  Matrix directions_;
  std::vector<double> eigenvalues_;
  std::set<Index> shrunk_;
  std::vector<double> scales_;    ///< The SD of each shrunk column.
  Matrix values_, correlations_;  ///< The originals, while the sample is shrunk.
};

}  // namespace grank::inference
