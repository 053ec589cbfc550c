// The Cholesky factor of a Gram matrix whose variables come and go.
#pragma once

#include <vector>

#include "grank/basics.hpp"
#include "kernels/substitution.hpp"

namespace grank::gram {

class ActiveCholesky {
 public:
  static constexpr Index kBatch = kernels::kSides;

  Index size() const { return size_; }
  void clear() { size_ = 0; }

  /// Appends a variable. `products` holds its Gram entries with the others, then with itself.
  /// A dependent variable gets a tiny pivot, so that a solve runs far along the null direction.
  void append(const double* products);
  /// Appends up to kBatch variables faster than one by one. panel[i * kBatch + b] is the Gram entry
  /// of variable i, old or new, with new variable b; it is overwritten.
  void append_batch(double* panel, Index count);
  void truncate(Index size) { size_ = size; }
  void remove(Index place);
  /// Overwrites `side` with the solution of LL'x = side.
  void solve(double* side) const;
  /// Overwrites `x` with LL'x.
  void multiply(double* x) const;
  /// What is left of a variable's own entry by the variables before it.
  double pivot(Index i) const { return row(i)[i] * row(i)[i]; }
  double smallest_pivot() const;

 private:
  double* row(Index i) { return &rows_[i * (i + 1) / 2]; }
  const double* row(Index i) const { return &rows_[i * (i + 1) / 2]; }
  void forward(double* side) const;
  void finish_row(Index i);

  Index size_ = 0;
  std::vector<double> rows_;  // The lower triangle, packed row by row.
  std::vector<double> cosines_, sines_, moved_;
};

}  // namespace grank::gram
