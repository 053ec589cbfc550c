// The dual of the LP is a convex, piecewise linear function with a kink for each column. Each step
// leaves one kink along the steepest edge, and stops at the kink where the slope changes sign.
// There is no defence against degeneracy or rounding: HiGHS takes over where the walk gives up.
#include "kernels/vertex_walk.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include "kernels/lanes.hpp"
#include "kernels/vectors.hpp"

namespace grank::kernels {
namespace {

template <class Real>
constexpr bool kExact = std::is_same_v<Real, double>;
template <class Real>
constexpr double kBoundTolerance = kExact<Real> ? 1e-11 : 1e-4;
template <class Real>
constexpr double kSmallestPivot = kExact<Real> ? 1e-9 : 1e-5;
constexpr std::int64_t kNoKink = INT64_MAX;

struct Edge {
  Index place = -1;
  double excess = 0;  ///< Positive above the upper bound, negative below the lower.
  double length = 0;
};

/// The scratch of a walk.
template <class Real>
struct Work {
  explicit Work(const Walk<Real>& w)
      : squares(w.scratch),
        row(squares + w.stride),
        column(row + w.stride),
        shift(column + w.stride),
        rates(shift + w.stride) {}

  Real* squares;  ///< The squared length of each row of the inverse.
  Real* row;      ///< That of the edge.
  Real* column;   ///< The column of A that enters.
  Real* shift;    ///< The change in Av from the columns that move to their other bound.
  Real* rates;    ///< At which the reduced costs fall along the edge.
};

template <class Real>
Edge steepest_edge(const Vertex& w, const Real* squares) {
  Edge best;
  double best_slope = 0;
  for (Index i = 0; i < w.rows; ++i) {
    const double value = w.basic_values[i];
    const double excess = value - std::clamp(value, w.lower[w.basis[i]], w.upper[w.basis[i]]);
    if (excess * excess <= best_slope * squares[i] || std::abs(excess) <= kBoundTolerance<Real>)
      continue;
    best_slope = excess * excess / squares[i];
    best = {i, excess, squares[i]};
  }
  best.length = std::sqrt(best.length);
  return best;
}

/// Sets the ray and the rates along the edge.
template <class Real>
void aim(const Walk<Real>& w, const Edge& edge, const Work<Real>& work) {
  const Real sign = edge.excess > 0 ? 1 : -1;
  for (Index j = 0; j < w.rows; ++j) {
    work.row[j] = w.inverse[j * w.stride + edge.place];
    w.ray[j] = sign * work.row[j];
    work.column[j] = -sign * work.row[j];
  }
  if constexpr (kExact<Real>) {
    vectors().subtract(nullptr, w.matrix, work.column, w.rows, w.cols, work.rates);
  } else {
    vectors().subtract_floats(nullptr, w.matrix, work.column, w.rows, w.cols, work.rates);
  }
}

/// The kinks along an edge, nearest first. A key is a distance whose low bits hold the column, so
/// that an integer minimum finds both. Keys are dealt into piles, each with its minimum at hand.
class Kinks {
 public:
  template <class Real>
  Kinks(const Vertex& w, const Real* __restrict rates, double smallest_rate)
      : keys_(w.keys),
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

/// Passes kinks while the slope lasts, and returns the one that stops it. The passed columns move
/// to their other bound.
template <class Real>
Index pass_kinks(const Walk<Real>& w, const Edge& edge, const Work<Real>& work) {
  Kinks kinks(w, work.rates, kSmallestPivot<Real> * edge.length);
  double slope = std::abs(edge.excess);
  for (Index i = 0; i < w.rows; ++i) work.shift[i] = 0;
  for (Index q = kinks.pop(); q >= 0; q = kinks.pop()) {
    const double move = w.side[q] * (w.upper[q] - w.lower[q]);
    slope -= move * work.rates[q];
    if (slope <= kBoundTolerance<Real>) return q;
    w.side[q] = -w.side[q];
    for (Index i = 0; i < w.rows; ++i) work.shift[i] += static_cast<Real>(move) * w.matrix[i][q];
  }
  return -1;
}

/// Eliminates the entering column from `count` registers of rows of the inverse, from `first` on,
/// and takes the shift off their basic values.
template <class Real, int count>
void eliminate(const Walk<Real>& w, const Work<Real>& work, Index first) {
  constexpr Index kWidth = sizeof(Lanes<Real>) / sizeof(Real);
  const Index m = w.rows, stride = w.stride;
  Real* const strip = w.inverse + first;
  Lanes<Real> rates[count] = {}, moves[count] = {}, squares[count] = {};
  for (Index j = 0; j < m; ++j) {
    for (int r = 0; r < count; ++r) {
      const Lanes<Real> entries = load(strip + j * stride + r * kWidth);
      rates[r] += work.column[j] * entries;
      moves[r] += work.shift[j] * entries;
    }
  }
  const Real* const row = work.row;
  for (Index j = 0; j < m; ++j) {
    const Real factor = row[j];
    for (int r = 0; r < count; ++r) {
      Real* place = strip + j * stride + r * kWidth;
      const Lanes<Real> entries = load(place) - factor * rates[r];
      std::memcpy(place, &entries, sizeof entries);
      squares[r] += entries * entries;
    }
  }
  std::memcpy(work.squares + first, squares, sizeof squares);
  Real fall[count * kWidth];
  std::memcpy(fall, moves, sizeof moves);
  for (Index i = 0; i < std::min(count * kWidth, m - first); ++i)
    w.basic_values[first + i] -= fall[i];
}

/// Brings `entering` into the basis, and makes up for the shift.
template <class Real>
void exchange(const Walk<Real>& w, const Edge& edge, Index entering, const Work<Real>& work) {
  constexpr Index kWidth = sizeof(Lanes<Real>) / sizeof(Real);
  const Index m = w.rows, leaving = w.basis[edge.place];
  const bool above = edge.excess > 0;
  for (Index j = 0; j < m; ++j) work.column[j] = w.matrix[j][entering];
  Real pivot = 0, lost = 0;
#pragma omp simd reduction(+ : pivot, lost)
  for (Index j = 0; j < m; ++j) {
    pivot += work.row[j] * work.column[j];
    lost += work.row[j] * work.shift[j];
  }
  const Real scale = 1 / pivot;
  const double move =
      (w.basic_values[edge.place] - lost - (above ? w.upper : w.lower)[leaving]) * scale;
  for (Index j = 0; j < m; ++j) {
    work.row[j] *= scale;
    work.shift[j] += static_cast<Real>(move) * work.column[j];
  }
  Index first = 0;
  for (; first + 3 * kWidth < m; first += 4 * kWidth) eliminate<Real, 4>(w, work, first);
  if (first + 2 * kWidth < m) {
    eliminate<Real, 3>(w, work, first);
  } else if (first + kWidth < m) {
    eliminate<Real, 2>(w, work, first);
  } else if (first < m) {
    eliminate<Real, 1>(w, work, first);
  }
  for (Index j = 0; j < m; ++j) w.inverse[j * w.stride + edge.place] = work.row[j];
  work.squares[edge.place] = static_cast<Real>(edge.length * edge.length) * scale * scale;
  w.basic_values[edge.place] = (w.side[entering] > 0 ? w.lower : w.upper)[entering] + move;
  w.side[entering] = 0;
  w.side[leaving] = w.lower[leaving] == w.upper[leaving] ? 0 : above ? -1 : 1;
  w.basis[edge.place] = entering;
}

template <class Real>
WalkEnd walk(const Walk<Real>& w, Index most_steps) {
  const Work<Real> work(w);
  for (Index i = 0; i < w.rows; ++i) work.squares[i] = 0;
  for (Index j = 0; j < w.rows; ++j) {
    const Real* column = w.inverse + j * w.stride;
    for (Index i = 0; i < w.rows; ++i) work.squares[i] += column[i] * column[i];
  }
  for (Index step = 0; step < most_steps; ++step) {
    const Edge edge = steepest_edge(w, work.squares);
    if (edge.place < 0) return WalkEnd::vertex;
    aim(w, edge, work);
    const Index entering = pass_kinks(w, edge, work);
    if (entering < 0) return WalkEnd::ray;
    const double distance = w.reduced_cost[entering] / work.rates[entering];
    for (Index q = 0; q < w.cols; ++q) w.reduced_cost[q] -= distance * work.rates[q];
    for (Index i = 0; i < w.rows; ++i) w.duals[i] += distance * w.ray[i];
    exchange(w, edge, entering, work);
  }
  return WalkEnd::gave_up;
}

}  // namespace

template <>
VertexWalk table<VertexWalk, Isa::GRANK_ISA>() {
  return {walk<double>, walk<float>};
}

}  // namespace grank::kernels
