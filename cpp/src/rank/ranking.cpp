#include "rank/ranking.hpp"

#include <algorithm>

#include "kernels/vectors.hpp"
#include "support/gather.hpp"

namespace grank::rank {

Ranking::Ranking(Index n)
    : n_(n),
      values_(n),
      spare_values_(n),
      order_(n),
      spare_order_(n),
      counts_(kernels::kSortDepth * (2 * std::min(n, kernels::kSortLeaf) + 2)),
      buckets_(n) {}

kernels::SortArrays Ranking::arrays() {
  return {values_.data(),      order_.data(),   spare_values_.data(),
          spare_order_.data(), buckets_.data(), counts_.data()};
}

void Ranking::sort(const double* keys) { kernels::sorting().sort(keys, n_, arrays()); }

void Ranking::resort(const double* keys) {
  if (!kernels::sorting().resort(keys, n_, arrays())) sort(keys);
}

double Ranking::loss() const {
  return kernels::vectors().pair_distances(values(), n_) / pair_count(n_);
}

void Ranking::write_scores(double* scores) const {
  const double step = score_step(n_);
  const Row* rows = order();
  for (Index p = 0; p < n_; ++p) {
    if (p + kLookAhead < n_) __builtin_prefetch(scores + rows[p + kLookAhead], 1, 2);
    scores[rows[p]] = score(p, n_, step);
  }
}

void Ranking::write_midrank_scores(double* scores) const {
  const double step = score_step(n_);
  for (Index first = 0, last = 0; first < n_; first = last) {
    while (last < n_ && values_[last] == values_[first]) ++last;
    const double shared = static_cast<double>(first + last - n_) * step;
    for (Index p = first; p < last; ++p) scores[order_[p]] = shared;
  }
}

double Ranking::mean_density(Index span, double narrowest) const {
  const Index blocks = std::max<Index>(1, n_ / span);
  double sum = 0;
  for (Index b = 0, first = 0; b < blocks; ++b) {
    const Index last = b + 1 == blocks ? n_ : first + span;
    const double width = std::max(values_[last - 1] - values_[first], narrowest);
    sum += static_cast<double>(last - first) * spacing_density(last - first, n_, width);
    first = last;
  }
  return sum / static_cast<double>(n_);
}

double Ranking::tied_pairs(double tolerance) const {
  constexpr Index kStride = 8;
  double pairs = 0;
  double group = 0;
  for (Index p = kStride; p < n_; p += kStride) {
    group = values_[p] - values_[p - kStride] <= tolerance ? group + kStride : 0;
    pairs += kStride * group;
  }
  return pairs;
}

}  // namespace grank::rank
