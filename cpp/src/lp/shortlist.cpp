#include "lp/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace grank::lp {

/// A column with a wide range is a sharp kink, which matters from further away.
void Shortlist::choose(const kernels::Walk& whole, Index size) {
  distances_.resize(whole.cols);
  for (Index q = 0; q < whole.cols; ++q) {
    distances_[q] = std::abs(whole.reduced_cost[q]) / (whole.upper[q] - whole.lower[q] + 1e-100);
  }
  for (Index i = 0; i < whole.rows; ++i) distances_[whole.basis[i]] = -1;
  chosen_.resize(whole.cols);
  std::iota(chosen_.begin(), chosen_.end(), 0);
  std::ranges::nth_element(chosen_, chosen_.begin() + size, {},
                           [&](Index q) { return distances_[q]; });
  chosen_.resize(size);
  std::ranges::sort(chosen_);
}

kernels::WalkEnd Shortlist::walk(const kernels::Walk& whole, Index size, Index most_steps) {
  choose(whole, size);
  const auto copy = [&](const double* from, double* to) {
    for (Index q = 0; q < size; ++q) to[q] = from[chosen_[q]];
    return to;
  };
  if (transposed_.rows() != size || transposed_.cols() != whole.rows) {
    transposed_ = Matrix(size, whole.rows);
  }
  for (auto* columnwise : {&lower_, &upper_, &side_, &reduced_cost_}) columnwise->resize(size);
  rows_.clear();
  basis_.clear();
  for (Index i = 0; i < whole.rows; ++i) {
    rows_.push_back(copy(whole.matrix[i], transposed_.column(i)));
    basis_.push_back(std::ranges::lower_bound(chosen_, whole.basis[i]) - chosen_.begin());
  }

  kernels::Walk part = whole;
  part.cols = size;
  part.matrix = rows_.data();
  part.basis = basis_.data();
  part.lower = copy(whole.lower, lower_.data());
  part.upper = copy(whole.upper, upper_.data());
  part.side = copy(whole.side, side_.data());
  part.reduced_cost = copy(whole.reduced_cost, reduced_cost_.data());
  const auto end = kernels::vertex_walk().walk(part, most_steps);

  for (Index q = 0; q < size; ++q) whole.side[chosen_[q]] = side_[q];
  for (Index i = 0; i < whole.rows; ++i) whole.basis[i] = chosen_[basis_[i]];
  return end;
}

}  // namespace grank::lp
