#include "gram/basis_inverse.hpp"

#include <algorithm>

#include "gram/products.hpp"
#include "kernels/pivots.hpp"
#include "kernels/vectors.hpp"

namespace grank::gram {

void BasisInverse::solve(const Vector& v, Vector& out) const {
  out.resize(size_);
  kernels::vectors().subtract(nullptr, columns_.data(), v.data(), size_, size_, out.data());
  for (double& value : out) value = -value;
}

void BasisInverse::solve_transposed(const Vector& v, Vector& out) const {
  out.resize(size_);
  kernels::vectors().dots(columns_.data(), size_, v.data(), size_, out.data());
}

void BasisInverse::row(Index a, Vector& out) const {
  out.resize(size_);
  for (Index t = 0; t < size_; ++t) out[t] = inverse_(a, t);
}

void BasisInverse::reserve(Index size) {
  if (size <= inverse_.cols()) return;
  const Index capacity = std::max<Index>(24, size + size / 2);
  Matrix larger(capacity, capacity);
  for (Index t = 0; t < size_; ++t) std::copy_n(inverse_.column(t), size_, larger.column(t));
  inverse_ = std::move(larger);
  columns_.resize(capacity);
  for (Index t = 0; t < capacity; ++t) columns_[t] = inverse_.column(t);
}

void BasisInverse::append(const Vector& new_row) {
  reserve(size_ + 1);
  solve_transposed(new_row, right_);
  for (Index t = 0; t < size_; ++t) inverse_(size_, t) = -right_[t];
  std::fill_n(inverse_.column(size_), size_, 0.0);
  inverse_(size_, size_) = 1;
  ++size_;
}

/// H -= left_ (row a of H) / pivot. That row is left in right_, divided by the pivot.
void BasisInverse::eliminate(Index a, double pivot) {
  row(a, right_);
  const double factor = 1 / pivot;
  for (double& value : right_) value *= factor;
  kernels::pivots().subtract_outer(part(writable(inverse_), 0, 0, size_, size_), left_.data(),
                                   right_.data());
}

void BasisInverse::replace_column(Index a, const Vector& solved) {
  left_ = solved;
  eliminate(a, solved[a]);
  for (Index t = 0; t < size_; ++t) inverse_(a, t) = right_[t];
}

void BasisInverse::remove(Index a, Index t) {
  left_.assign(inverse_.column(t), inverse_.column(t) + size_);
  eliminate(a, left_[a]);
  --size_;
  if (t != size_) std::copy_n(inverse_.column(size_), size_ + 1, inverse_.column(t));
  for (Index u = 0; u < size_; ++u) inverse_(a, u) = inverse_(size_, u);
}

}  // namespace grank::gram
