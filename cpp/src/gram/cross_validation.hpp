// Five-fold cross-validation along a falling path of penalties, on Gram matrices.
//
// A method that solves column by column tunes each column apart, so that the answer depends on
// neither the block of columns nor the threads. It builds one Folds, and for column j starts a
// solver on each training(fold), then calls
//
//   cross_validate({largest}, [&](int fold, double penalty) {
//     return folds.prediction_loss(fold, j, solvers[fold].solve(penalty));
//   }, team.solo());
//
// and solves on whole() at the penalty that comes back.
#pragma once

#include <array>
#include <functional>

#include "gram/lasso.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::gram {

constexpr int kFolds = 5;

/// The second moments of a table, and of the table less each fifth of its rows.
class Folds {
 public:
  /// The rows must be in random order: a fold is a range of them.
  Folds(const Matrix& values, const Team& team);

  GramView whole() const;
  /// Its diagonal is positive, and only near that of whole().
  GramView training(int fold) const;
  Index training_rows(int fold) const { return rows_ - (start(fold + 1) - start(fold)); }

  /// Entry (i, j) of H, the second moments of the rows that training(fold) leaves out.
  double held_out(int fold, Index i, Index j) const;
  /// The held-out mean square of x_j - X coef.
  double prediction_loss(int fold, Index j, SparseVector coef) const;
  /// t'Ht / 2 - t_j for column j of a precision matrix, diagonal included (Liu & Luo 2015).
  double precision_loss(int fold, Index j, const SparseVector& column) const;

 private:
  Index start(int fold) const { return rows_ * fold / kFolds; }
  double held_out_square(int fold, const SparseVector& v) const;

  Index rows_;
  Matrix whole_;
  std::array<Matrix, kFolds> training_;
};

/// The penalties largest, largest * ratio, ... down to largest / 10,000.
struct PenaltyPath {
  double largest = 1;
  /// The largest over the smallest scale of the variables. Those of small scale enter late, so
  /// the path is this much longer, and so is the wait for a lower loss.
  double spread = 1;
  double ratio = 0.8;
  /// The path ends after this many penalties with no lower loss.
  int patience = 3;
};

/// The held-out loss of a fold at a penalty; infinity where it has no solution, which ends the
/// path. Each fold sees falling penalties, so it can start from its last solution.
using FoldLoss = std::function<double(int fold, double penalty)>;

/// The penalty of least total loss, refined by a parabola through its neighbours on the path;
/// `largest` if no loss is finite. The folds run side by side on `team`.
double cross_validate(const PenaltyPath& path, const FoldLoss& loss, const Team& team);

}  // namespace grank::gram
