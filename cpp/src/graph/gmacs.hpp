// GMACS (Zhang 2011): min t subject to max|Theta M - I| <= xi t and no row's l1 norm above t.
// For a fixed t the rows separate, so it is CLIME at the least feasible penalty that is at least
// xi times the l1 norm of every row.
#pragma once

#include "grank/simultaneous.hpp"
#include "graph/column_method.hpp"

namespace grank::graph {

/// All on the scale that was solved.
struct GmacsSolution {
  std::vector<SparseVector> rows;
  /// The same entries without the penalty's shrinkage: a row of the inverse of their block of M.
  std::vector<SparseVector> refitted;
  std::vector<double> gaps;
  std::vector<double> scale;  ///< The roots of M's diagonal.
  double xi = 0, penalty = 0;
  double norm = 0;  ///< The largest l1 norm of a row.
  std::vector<std::string> notes;

  Index size() const { return std::ssize(rows); }
  double t() const { return penalty / xi; }
  double threshold() const { return 4 * penalty * norm; }
};

GmacsSolution solve_gmacs(const Inputs& inputs, double alpha, simultaneous::Tails tails,
                          const Team& team);

/// Serves the rows of a solution as regressions.
class GmacsMethod : public ColumnMethod {
 public:
  GmacsMethod(GmacsSolution solution, const prepare::Table& table)
      : solution_(std::move(solution)), table_(table) {}

  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override;
  std::vector<std::string> notes() const override;
  GmacsSolution& solution() { return solution_; }

 private:
  ColumnEstimate estimate(Index j) const;

  GmacsSolution solution_;
  const prepare::Table& table_;
};

}  // namespace grank::graph
