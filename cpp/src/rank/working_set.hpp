// One regression on all columns of a design, solved on a growing few of them.
#pragma once

#include <optional>
#include <vector>

#include "rank/exact.hpp"

namespace grank::rank {

/// min loss(y - X b) + sum weights_i |b_i|, where y is the design's `column` + width * noise.
struct Problem {
  Index column = 0;
  std::vector<double> weights;  ///< Infinite for `column`.
  SparseVector start;
  double width = 0;
  const double* noise = nullptr;  ///< Uniform on -1/2 to 1/2, of mean 0. Unread if `width` is 0.
};

struct Solution {
  SparseVector coef;  ///< By increasing index.
  Certificate proof;
  double residual_variance = 1;  ///< Without the noise.
};

class WorkingSet {
 public:
  /// To be filled in before begin().
  Problem& problem() { return problem_; }

  void begin(const Design& design, gram::Lasso& lasso, const Team& team);
  /// Solves on the working set. The solver then holds the dual u.
  void solve(ExactSolver& solver);
  /// Takes X'u for all columns, good to design.rounding(). True if that completes the
  /// certificate; otherwise it adds the columns that may violate |X'u| <= w.
  bool review(const double* gradient);

  Solution solution();

 private:
  void start_from_least_squares(gram::Lasso& lasso, const Team& team);
  Index choose(const double* gradient, double gradient_scale, bool keep_all);

  Problem problem_;
  Subproblem subproblem_;
  std::vector<double> coef_, scaled_weights_, spread_response_;
  std::vector<Index> found_;
  std::optional<Certificate> proof_;
  Effort effort_ = Effort::exact;
  int round_ = 0;
};

}  // namespace grank::rank
