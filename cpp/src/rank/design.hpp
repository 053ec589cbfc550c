// A standardised table, laid out for the gradients of many regressions at once.
#pragma once

#include "gram/lasso.hpp"
#include "kernels/panels.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::rank {

class Design {
 public:
  /// Borrows `columns`, each of mean 0 and mean square at most 1. The correlations are worth
  /// their cost only if enough `regressions` will share them.
  Design(const Matrix& columns, Index regressions, const Team& team);

  Index rows() const { return columns_.rows(); }
  Index cols() const { return columns_.cols(); }
  const double* column(Index j) const { return columns_.column(j); }

  /// out(j, v) = column j . vector v, in single precision.
  void multiply(const kernels::FloatVectors& vectors, Matrix& out) const;
  /// A bound on the error of multiply() for a vector no longer than the rank scores.
  double rounding() const;

  bool has_correlations() const { return correlations_.cols() > 0; }
  /// Good to single precision.
  gram::GramView correlations() const {
    return {correlations_.column(0), cols(), correlations_.stride()};
  }

 private:
  const float* panel(Index first_column) const { return panels_.data() + first_column * rows(); }
  void correlate(const Team& team);

  const Matrix& columns_;
  Buffer<float> panels_;
  Matrix correlations_;
};

}  // namespace grank::rank
