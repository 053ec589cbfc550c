// Finds the pairs of residuals whose order is in doubt. A pair is two positions in a ranking.
#pragma once

#include <compare>
#include <vector>

#include "rank/ranking.hpp"

namespace grank::rank {

struct Pair {
  Row lo, hi;
  auto operator<=>(const Pair&) const = default;
};

class PairSearch {
 public:
  explicit PairSearch(Index n) : rates_(n), keys_(n), positions_(n) {}

  /// Forgets the pairs that were taken.
  void reset(const Ranking& ranking);

  /// Takes the new pairs within `gap` of a tie, `most` at the most.
  const std::vector<Pair>& take_close(double gap, Index most);

  /// The residuals move by t * velocity, for t up to `end`. Takes about the first `wanted` new
  /// pairs that change order, and none only if there are none. `gap` is where to start looking.
  const std::vector<Pair>& take_crossing(const double* velocity, double end, double gap,
                                         Index wanted);

 private:
  bool is_taken(Pair pair) const;
  bool list_crossed(double t, double speed, Index most, std::vector<Pair>& crossed);
  const std::vector<Pair>& take_found();

  const Ranking* ranking_ = nullptr;
  std::vector<Pair> taken_, found_, trial_;
  Buffer<double> rates_, keys_;
  Buffer<Row> positions_;
};

}  // namespace grank::rank
