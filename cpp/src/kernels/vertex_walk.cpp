// The dual of the LP is a convex, piecewise linear function with a kink for each column. Each step
// leaves one kink along the steepest edge, and stops at the kink where the slope changes sign.
// There is no defence against degeneracy or rounding: HiGHS takes over where the walk gives up.
#include "kernels/vertex_walk.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/lanes.hpp"
#include "kernels/vectors.hpp"

namespace grank::kernels {
namespace {

constexpr double kBoundTolerance = 1e-11;
constexpr double kSmallestPivot = 1e-9;
constexpr std::int64_t kNoKink = INT64_MAX;

/// Reads on to the end of a register, where the vectors must be padded.
double short_dot(const double* a, const double* b, Index n) {
  Doubles sums{};
  for (Index i = 0; i < n; i += kLanes) sums += load(a + i) * load(b + i);
  return total(sums);
}

struct Edge {
  Index place = -1;
  double excess = 0;  ///< Positive above the upper bound, negative below the lower.
  double length = 0;
};

/// `squares` holds the squared length of each row of the inverse.
Edge steepest_edge(const Walk& w, const double* squares) {
  Edge best;
  double best_slope = 0;
  for (Index i = 0; i < w.rows; ++i) {
    const double value = w.basic_values[i];
    const double excess = value - std::clamp(value, w.lower[w.basis[i]], w.upper[w.basis[i]]);
    if (excess * excess <= best_slope * squares[i] || std::abs(excess) <= kBoundTolerance) continue;
    best_slope = excess * excess / squares[i];
    best = {i, excess, squares[i]};
  }
  best.length = std::sqrt(best.length);
  return best;
}

/// The kinks along an edge, nearest first. A key is a distance whose low bits hold the column, so
/// that an integer minimum finds both. Keys are dealt into piles, each with its minimum at hand.
class Kinks {
 public:
  Kinks(const Walk& w, const double* __restrict rates, double smallest_rate)
      : keys_(reinterpret_cast<std::int64_t*>(w.scratch + w.cols)),
        minima_(keys_ + w.cols),
        count_(w.cols),
        piles_(
            std::min(count_, Index{4} << (std::bit_width(static_cast<std::size_t>(count_)) / 2))),
        mask_((Index{1} << std::bit_width(static_cast<std::size_t>(count_))) - 1) {
    const double* __restrict side = w.side;
    const double* __restrict reduced_cost = w.reduced_cost;
    std::int64_t* __restrict keys = keys_;
    std::int64_t* __restrict minima = minima_;
    const Index count = count_, piles = piles_, mask = mask_;
    for (Index q = 0; q < count; ++q) {
      const double distance = reduced_cost[q] / rates[q];
      const std::int64_t key =
          (std::bit_cast<std::int64_t>(distance > 0 ? distance : 0) & ~mask) | q;
      keys[q] = side[q] * rates[q] > smallest_rate ? key : kNoKink;
    }
    for (Index p = 0; p < piles; ++p) minima[p] = keys[p];
    for (Index first = piles; first < count; first += piles) {
      const Index size = std::min(piles, count - first);
      for (Index p = 0; p < size; ++p) minima[p] = std::min(minima[p], keys[first + p]);
    }
  }

  /// -1 once none is left.
  Index pop() {
    std::int64_t nearest = kNoKink;
    for (Index p = 0; p < piles_; ++p) nearest = std::min(nearest, minima_[p]);
    if (nearest == kNoKink) return -1;
    const Index column = nearest & mask_;
    const Index pile = piles_ == count_ ? column : column & (piles_ - 1);
    keys_[column] = kNoKink;
    std::int64_t next = kNoKink;
    for (Index q = pile; q < count_; q += piles_) next = std::min(next, keys_[q]);
    minima_[pile] = next;
    return column;
  }

 private:
  std::int64_t *keys_, *minima_;
  Index count_, piles_, mask_;
};

/// Passes kinks while the slope lasts, and returns the one that stops it. `shift` collects the
/// change in Av from the passed columns, which move to their other bound.
Index pass_kinks(const Walk& w, const Edge& edge, const double* rates, double* shift) {
  Kinks kinks(w, rates, kSmallestPivot * edge.length);
  double slope = std::abs(edge.excess);
  for (Index i = 0; i < w.rows; ++i) shift[i] = 0;
  for (Index q = kinks.pop(); q >= 0; q = kinks.pop()) {
    const double move = w.side[q] * (w.upper[q] - w.lower[q]);
    slope -= move * rates[q];
    if (slope <= kBoundTolerance) return q;
    w.side[q] = -w.side[q];
    for (Index i = 0; i < w.rows; ++i) shift[i] += move * w.matrix[i][q];
  }
  return -1;
}

/// Brings `entering` into the basis, and makes up for `shift`, in one pass over the inverse.
void exchange(const Walk& w, const Edge& edge, Index entering, const double* shift, double* column,
              double* squares) {
  const Index m = w.rows, leaving = w.basis[edge.place];
  const bool above = edge.excess > 0;
  for (Index i = 0; i < m; ++i) column[i] = w.matrix[i][entering];
  double* pivot_row = w.inverse + edge.place * w.stride;
  const double scale = 1 / short_dot(pivot_row, column, m);
  const double reached = w.basic_values[edge.place] - short_dot(pivot_row, shift, m);
  const double move = (reached - (above ? w.upper : w.lower)[leaving]) * scale;
  for (Index j = 0; j < m; ++j) pivot_row[j] *= scale;
  squares[edge.place] *= scale * scale;
  for (Index i = 0; i < m; ++i) {
    if (i == edge.place) continue;
    double* row = w.inverse + i * w.stride;
    const double rate = short_dot(row, column, m);
    w.basic_values[i] -= short_dot(row, shift, m) + move * rate;
    Doubles sums{};
    for (Index j = 0; j < m; j += kLanes) {
      const Doubles entries = load(row + j) - rate * load(pivot_row + j);
      std::memcpy(row + j, &entries, sizeof entries);
      sums += entries * entries;
    }
    squares[i] = total(sums);
  }
  w.basic_values[edge.place] = (w.side[entering] > 0 ? w.lower : w.upper)[entering] + move;
  w.side[entering] = 0;
  w.side[leaving] = w.lower[leaving] == w.upper[leaving] ? 0 : above ? -1 : 1;
  w.basis[edge.place] = entering;
}

WalkEnd walk(const Walk& w, Index most_steps) {
  double* rates = w.scratch;
  double* shift = w.scratch + 3 * w.cols;
  double* column = shift + w.stride;
  double* squares = column + w.stride;
  std::fill(shift, squares, 0.0);
  for (Index i = 0; i < w.rows; ++i) {
    squares[i] = short_dot(w.inverse + i * w.stride, w.inverse + i * w.stride, w.rows);
  }
  for (Index step = 0; step < most_steps; ++step) {
    const Edge edge = steepest_edge(w, squares);
    if (edge.place < 0) return WalkEnd::vertex;
    const double* row = w.inverse + edge.place * w.stride;
    for (Index i = 0; i < w.rows; ++i) w.ray[i] = edge.excess > 0 ? row[i] : -row[i];
    for (Index i = 0; i < w.rows; ++i) column[i] = -w.ray[i];
    vectors().subtract(nullptr, w.matrix, column, w.rows, w.cols, rates);

    const Index entering = pass_kinks(w, edge, rates, shift);
    if (entering < 0) return WalkEnd::ray;
    const double distance = w.reduced_cost[entering] / rates[entering];
    for (Index q = 0; q < w.cols; ++q) w.reduced_cost[q] -= distance * rates[q];
    for (Index i = 0; i < w.rows; ++i) w.duals[i] += distance * w.ray[i];
    exchange(w, edge, entering, shift, column, squares);
  }
  return WalkEnd::gave_up;
}

}  // namespace

template <>
VertexWalk table<VertexWalk, Isa::GRANK_ISA>() {
  return {walk};
}

}  // namespace grank::kernels
