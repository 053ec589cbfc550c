#include "lp/shortlist.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace grank::lp {
namespace {

/// A whole number of cache lines of floats.
Index padded(Index size) { return (size + 15) / 16 * 16; }

}  // namespace

/// A long column loses its reduced cost fast. With a wide range it is also a sharp kink, which
/// matters from further away.
void Shortlist::begin(const kernels::Walk<double>& whole) {
  nearness_.assign(whole.cols, 0);
  for (Index i = 0; i < whole.rows; ++i) {
    const double* row = whole.matrix[i];
    for (Index q = 0; q < whole.cols; ++q) nearness_[q] += row[q] * row[q];
  }
  for (Index q = 0; q < whole.cols; ++q) {
    const double length = std::sqrt(nearness_[q]);
    nearness_[q] = 1 / (length * std::sqrt(length) * (whole.upper[q] - whole.lower[q]) + 1e-100);
  }
}

void Shortlist::choose(const kernels::Vertex& whole, Index size) {
  distances_.resize(whole.cols);
  for (Index q = 0; q < whole.cols; ++q)
    distances_[q] = std::abs(whole.reduced_cost[q]) * nearness_[q];
  for (Index i = 0; i < whole.rows; ++i) distances_[whole.basis[i]] = -1;
  // A sample places the cut well enough.
  constexpr Index kSample = 128;
  double cut = HUGE_VAL;
  if (size < whole.cols) {
    std::array<double, kSample> sample{};
    for (Index s = 0; s < kSample; ++s)
      sample[s] = distances_[(2 * s + 1) * whole.cols / (2 * kSample)];
    const auto nth = sample.begin() + size * kSample / whole.cols;
    std::ranges::nth_element(sample, nth);
    cut = std::max(*nth, 0.0);
  }
  chosen_.resize(whole.cols);
  Index count = 0;
  for (Index q = 0; q < whole.cols; ++q) {
    chosen_[count] = q;
    count += static_cast<Index>(distances_[q] <= cut);
  }
  chosen_.resize(count);
}

kernels::Walk<float> Shortlist::copy_chosen(const kernels::Walk<double>& whole) {
  const Index m = whole.rows, size = std::ssize(chosen_), stride = padded(m);
  const Index needed = m * (stride + padded(size)) + kernels::scratch_size(size, stride);
  if (needed > capacity_) {
    capacity_ = needed + needed / 4;
    floats_ = Buffer<float>(capacity_);
  }
  const auto copy = [&](const double* from, auto* to) {
    for (Index q = 0; q < size; ++q) to[q] = from[chosen_[q]];
    return to;
  };
  for (auto* columnwise : {&lower_, &upper_, &side_, &reduced_cost_}) columnwise->resize(size);
  float* const inverse = floats_.data();
  float* const matrix = inverse + m * stride;
  std::fill(inverse, matrix, 0.0F);
  rows_.clear();
  basis_.clear();
  for (Index i = 0; i < m; ++i) {
    std::copy_n(whole.inverse + i * whole.stride, m, inverse + i * stride);
    rows_.push_back(copy(whole.matrix[i], matrix + i * padded(size)));
    basis_.push_back(std::ranges::lower_bound(chosen_, whole.basis[i]) - chosen_.begin());
  }
  kernels::Vertex part = whole;
  part.cols = size;
  part.basis = basis_.data();
  part.lower = copy(whole.lower, lower_.data());
  part.upper = copy(whole.upper, upper_.data());
  part.side = copy(whole.side, side_.data());
  part.reduced_cost = copy(whole.reduced_cost, reduced_cost_.data());
  return {part, rows_.data(), inverse, stride, matrix + m * padded(size)};
}

kernels::WalkEnd Shortlist::walk(const kernels::Walk<double>& whole, Index size, Index most_steps) {
  choose(whole, size);
  const kernels::Walk<float> part = copy_chosen(whole);
  const auto end = kernels::vertex_walk().walk_roughly(part, most_steps);
  for (Index q = 0; q < part.cols; ++q) whole.side[chosen_[q]] = side_[q];
  for (Index i = 0; i < whole.rows; ++i) {
    whole.basis[i] = chosen_[basis_[i]];
    std::copy_n(part.inverse + i * part.stride, whole.rows, whole.inverse + i * whole.stride);
  }
  return end;
}

}  // namespace grank::lp
