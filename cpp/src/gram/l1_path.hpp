// Certified solutions of one L1Problem along a path of penalties, each started from the last.
#pragma once

#include "gram/l1_walk.hpp"

namespace grank::gram {

struct L1Solution {
  SparseVector coef;  ///< The non-zero values, by increasing index.
  L1Proof proof;
  /// Where there is no solution: a larger penalty, below which there is none either.
  std::optional<double> needed_penalty;
};

class L1Path {
 public:
  explicit L1Path(L1Problem problem);
  L1Path(const L1Path&) = delete;
  L1Path& operator=(const L1Path&) = delete;

  /// From this penalty up, the solution uses only the free variables.
  double largest_penalty() const { return largest_penalty_; }

  /// The walk's vertex if it passes the certificate, and otherwise HiGHS's. Nothing if neither a
  /// solution nor the lack of one can be proven, as where G is all but singular.
  std::optional<L1Solution> try_solve(double penalty, const Team& team);
  /// The same, or SolverError.
  L1Solution solve(double penalty, const Team& team);

 private:
  std::optional<L1Solution> certified(double penalty, const Vertex& vertex,
                                      const std::vector<Member>& ray) const;

  L1Problem problem_;
  L1Walk walk_;
  double largest_penalty_;
};

}  // namespace grank::gram
