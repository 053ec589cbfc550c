#include "gram/active_cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace grank::gram {
namespace {

constexpr double kSmallestPivot = 1e-13;

double short_dot(const double* a, const double* b, Index n) {
  double first = 0, second = 0, third = 0, fourth = 0;
  Index i = 0;
  for (; i + 4 <= n; i += 4) {
    first += a[i] * b[i];
    second += a[i + 1] * b[i + 1];
    third += a[i + 2] * b[i + 2];
    fourth += a[i + 3] * b[i + 3];
  }
  for (; i < n; ++i) first += a[i] * b[i];
  return (first + third) + (second + fourth);
}

}  // namespace

void ActiveCholesky::forward(double* side) const {
  for (Index i = 0; i < size_; ++i) {
    const double reciprocal = 1 / row(i)[i];
    side[i] = (side[i] - short_dot(row(i), side, i)) * reciprocal;
  }
}

/// Replaces the variable's own Gram entry, at the end of its row, by its pivot's root.
void ActiveCholesky::finish_row(Index i) {
  double* added = row(i);
  added[i] = std::sqrt(std::max(added[i] - short_dot(added, added, i), kSmallestPivot * added[i]));
}

void ActiveCholesky::append(const double* products) {
  rows_.resize(std::max<Index>(std::ssize(rows_), (size_ + 1) * (size_ + 2) / 2));
  std::copy_n(products, size_ + 1, row(size_));
  forward(row(size_));
  finish_row(size_++);
}

void ActiveCholesky::append_batch(double* panel, Index count) {
  const Index old = std::exchange(size_, size_ + count);
  rows_.resize(std::max<Index>(std::ssize(rows_), size_ * (size_ + 1) / 2));
  const auto forward_batch = kernels::substitution().forward;
  forward_batch(rows_.data(), 0, old, panel);
  for (Index i = old; i < size_; ++i) {
    double* added = row(i);
    for (Index j = 0; j <= i; ++j) added[j] = panel[j * kBatch + i - old];
    finish_row(i);
    if (i + 1 < size_) forward_batch(rows_.data(), i, i + 1, panel);
  }
}

/// The rows below `place` move up, and Givens rotations make them triangular again.
void ActiveCholesky::remove(Index place) {
  cosines_.resize(size_);
  sines_.resize(size_);
  for (Index i = place + 1; i < size_; ++i) {
    moved_.assign(row(i), row(i) + i + 1);
    for (Index j = place; j < i - 1; ++j) {
      const double left = moved_[j];
      moved_[j] = cosines_[j] * left + sines_[j] * moved_[j + 1];
      moved_[j + 1] = cosines_[j] * moved_[j + 1] - sines_[j] * left;
    }
    const double length = std::sqrt(moved_[i - 1] * moved_[i - 1] + moved_[i] * moved_[i]);
    cosines_[i - 1] = moved_[i - 1] / length;
    sines_[i - 1] = moved_[i] / length;
    moved_[i - 1] = length;
    std::copy_n(moved_.begin(), i, row(i - 1));
  }
  --size_;
}

void ActiveCholesky::solve(double* side) const {
  forward(side);
  for (Index i = size_ - 1; i >= 0; --i) {
    const double* entries = row(i);
    const double value = side[i] *= 1 / entries[i];
    for (Index j = 0; j < i; ++j) side[j] -= value * entries[j];
  }
}

void ActiveCholesky::multiply(double* x) const {
  for (Index i = 0; i < size_; ++i) {
    const double* entries = row(i);
    const double value = std::exchange(x[i], 0);
    for (Index j = 0; j <= i; ++j) x[j] += value * entries[j];
  }
  for (Index i = size_ - 1; i >= 0; --i) x[i] = short_dot(row(i), x, i + 1);
}

double ActiveCholesky::smallest_pivot() const {
  double smallest = HUGE_VAL;
  for (Index i = 0; i < size_; ++i) smallest = std::min(smallest, pivot(i));
  return smallest;
}

}  // namespace grank::gram
