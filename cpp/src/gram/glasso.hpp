// The graphical lasso: min tr(S Theta) - log det Theta + sum over i != j of w_ij |Theta_ij|.
//
// Its dual maximises log det W over |W - S| <= w with the diagonal of S. Given the rest of W, the
// best column j is Wb, with b the lasso of S_j on W (Friedman, Hastie & Tibshirani 2008). W starts
// feasible and each lasso is exact, so W stays positive definite however singular S is.
#pragma once

#include <functional>
#include <vector>

#include "gram/lasso.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::gram {

/// Column j of w at a penalty, with infinity on the diagonal.
using PairWeights = std::function<void(Index j, double penalty, std::vector<double>& weights)>;

/// A symmetric matrix.
struct SparsePrecision {
  std::vector<double> diagonal;
  std::vector<SparseVector> off_diagonal;  ///< By column, then by increasing row.
};

class Glasso {
 public:
  /// Borrows S.
  Glasso(GramView moments, PairWeights weights);

  /// Sets the penalty, which must not be above the last one.
  void lower_penalty(double penalty, const Team& team);

  /// Updates each column once. Returns the change of W, as a rough guess at residual().
  /// Throws SolverError once the sweeps have stalled.
  double sweep(const Team& team);

  /// A variable whose residual variance has vanished, so that there is no solution; or -1.
  Index exact_fit() const { return exact_fit_; }

  SparsePrecision precision() const;

  /// The root mean square length of the columns of W Theta - I.
  double residual(const SparsePrecision& precision, const Team& team) const;

 private:
  void set_weights(Index j);
  double pull_inside();
  double update_column(Index j, const Team& team);
  double replace_column(Index j);
  void adapt_overshoot(double rate);
  void complete(const Team& team);

  GramView moments_;
  PairWeights pair_weights_;
  double penalty_ = 0, least_weight_ = 1e-2;
  double overshoot_ = 0, total_overshoot_ = 0, last_change_ = 0, least_change_ = 0;
  double spent_ = 0;  ///< Operations since the last Newton step.
  int sweeps_ = 0, idle_sweeps_ = 0;
  Index exact_fit_ = -1;
  Matrix covariance_;
  std::vector<SparseVector> coef_;
  std::vector<double> residual_variance_, weights_;
  Lasso lasso_;
};

}  // namespace grank::gram
