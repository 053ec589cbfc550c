// The inverse H of a small square matrix A that gains, swaps and loses rows and columns.
#pragma once

#include <vector>

#include "support/memory.hpp"

namespace grank::gram {

class BasisInverse {
 public:
  using Vector = std::vector<double>;

  void clear() { size_ = 0; }

  /// out = Hv.
  void solve(const Vector& v, Vector& out) const;
  /// out = H'v.
  void solve_transposed(const Vector& v, Vector& out) const;
  /// out = H'e_a.
  void row(Index a, Vector& out) const;

  /// A gains this row, and the unit column of the row's slack.
  void append(const Vector& new_row);
  /// Column a of A becomes v, where `solved` is Hv.
  void replace_column(Index a, const Vector& solved);
  /// A loses column a and row t. Its last column and its last row take their places.
  void remove(Index a, Index t);

 private:
  void reserve(Index size);
  void eliminate(Index a, double pivot);

  Index size_ = 0;
  Matrix inverse_;
  std::vector<const double*> columns_;
  Vector left_, right_;
};

}  // namespace grank::gram
