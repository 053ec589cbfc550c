// A sorted vector, and what the rank loss reads off it.
#pragma once

#include "kernels/sort.hpp"
#include "support/memory.hpp"

namespace grank::rank {

using kernels::Row;

inline double pair_count(Index n) {
  return 0.5 * static_cast<double>(n) * static_cast<double>(n - 1);
}

/// phi at position p of the increasing order: (2 rank - n - 1) / N, with rank = p + 1.
inline double score_step(Index n) { return 1 / pair_count(n); }
inline double score(Index position, Index n, double step) {
  return static_cast<double>(2 * position + 1 - n) * step;
}

class Ranking {
 public:
  explicit Ranking(Index n);

  /// Sorts n finite keys, in a strict order that breaks ties arbitrarily.
  void sort(const double* keys);
  /// The same, but faster where the last order nearly holds.
  void resort(const double* keys);

  Index size() const { return n_; }
  const double* values() const { return values_.data(); }
  const Row* order() const { return order_.data(); }

  /// The mean over pairs of |r_k - r_m|.
  double loss() const;
  double median() const { return (values_[(n_ - 1) / 2] + values_[n_ / 2]) / 2; }
  /// phi for each row.
  void write_scores(double* scores) const;
  /// phi with each group of ties at its mean.
  void write_midrank_scores(double* scores) const;
  /// The mean density at the values, from spacings of `span` of them that count as `narrowest`
  /// at least. It is also the density of the pairwise differences at 0.
  double mean_density(Index span, double narrowest) const;
  /// The pairs within `tolerance` of each other. It overlooks groups of a few values.
  double tied_pairs(double tolerance) const;

 private:
  kernels::SortArrays arrays();

  Index n_;
  Buffer<double> values_, spare_values_;
  Buffer<Row> order_, spare_order_, counts_;
  Buffer<std::uint16_t> buckets_;
};

/// An unbiased estimate of the density where `count` consecutive values of n cover `width`.
inline double spacing_density(Index count, Index n, double width) {
  return static_cast<double>(count > 2 ? count - 2 : 1) / (static_cast<double>(n) * width);
}

}  // namespace grank::rank
