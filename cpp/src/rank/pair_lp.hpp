// The exact finish. Around a point b0 near the optimum, all but a few pairs keep their order. With
// D holding x_hi - x_lo for those few, the dual of the pairwise-difference LP shrinks to
//
//   min sum_p v_p (r_hi - r_lo) - b0's   subject to   D'v + s = N g,  0 <= v <= 2,  |s| <= N w.
//
// Then b is b0 plus the row duals, and u = phi - (1 / N) sum_p v_p (e_hi - e_lo). Pairs that b
// turns out to cross are added. In the limit that is the whole LP, so it ends.
#pragma once

#include <vector>

#include "lp/box_lp.hpp"
#include "rank/newton.hpp"
#include "rank/pair_search.hpp"

namespace grank::rank {

/// How hard a finish tries; each level is slower and safer than the one before.
enum class Care : std::uint8_t { likely_variables, all_variables, highs_only };

class PairLp {
 public:
  PairLp(Index n, const Team& team) : team_(team), lp_(team), search_(n) {}

  /// From an evaluated `point`, finds the optimal vertex and leaves it in point.coef and its dual
  /// in point.scores. The point may be evaluated for a perturbed response: the vertex is then
  /// moved to where it lies for the problem's own. Fails if it would need over `most_pairs`.
  bool finish(const Subproblem& problem, const Approach& approach, Care care, Index most_pairs,
              Iterate& point);
  /// Whether the last finish spared itself the search for crossed pairs. Its gap must then be at
  /// the level of rounding.
  bool trusting() const { return trusting_; }

 private:
  void start(const Subproblem& problem, const Approach& approach, Care care, const Iterate& point);
  void add_pairs(const Subproblem& problem, const Ranking& ranking, const std::vector<Pair>& pairs);
  bool add_crossing(const Subproblem& problem, const std::vector<double>& direction, double end,
                    Iterate& point);
  bool widen(const Subproblem& problem, const Ranking& ranking);
  void read_vertex(const Subproblem& problem, Iterate& point);
  Index batch() const;

  const Team& team_;
  lp::BoxLp lp_;
  PairSearch search_;
  std::vector<Index> variable_of_row_, row_of_column_;  // The second for slacks and penalties.
  std::vector<Row> his_, los_;                          // The data rows of each pair column.
  std::vector<double> step_;
  bool trusting_ = false;
  double gap_ = 0;  // The pairs closer than this are in the LP.
};

}  // namespace grank::rank
