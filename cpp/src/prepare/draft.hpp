// A table while it is being prepared. Its rows are still in the user's order.
#pragma once

#include <vector>

#include "kernels/sort.hpp"
#include "prepare/table.hpp"

namespace grank::prepare {

using kernels::Row;

struct Draft : Table {
  Matrix covariates;
  Matrix readings;  ///< Of the coarse columns, while equal values are still equal.
  /// The canonical order, once it is known. Its first rows are a random sample.
  std::vector<Row> order;
  /// For each column, the rows that hold no value: missing cells, and gross ones.
  std::vector<std::vector<Row>> holes;

  bool has_holes() const;
  /// Removes the rows for which `dropped` is set.
  void drop_rows(const std::vector<char>& dropped, const Team& team);
  /// Gives each column mean 0 and mean square 1 over its values, with zeros in the holes. The
  /// units follow.
  void standardize_values(const Team& team);
  /// The first `count` rows of the canonical order.
  Matrix sample(Index count, const Team& team) const;
};

/// Calls body(j) for each column.
template <class Body>
void for_each_column(const Matrix& values, const Team& team, const Body& body) {
  team.for_ranges(values.cols(), values.rows(), [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) body(j);
  });
}

/// Calls body(first, count) on strips of rows that stay in cache while their columns are read.
template <class Body>
void for_each_strip(const Matrix& values, const Team& team, const Body& body) {
  constexpr Index kStrip = 512;
  const Index n = values.rows();
  team.for_ranges((n + kStrip - 1) / kStrip, kStrip * values.cols(), [&](Index first, Index last) {
    for (Index s = first; s < last; ++s) body(s * kStrip, std::min(kStrip, n - s * kStrip));
  });
}

/// 1 or -1, which changes with the sign of the column. `rows` are in canonical order.
double orientation(const double* column, const std::vector<Row>& rows);

/// An estimate of the mean squared correlation between different columns, in O(nd).
double mean_squared_correlation(const Draft& draft, const Team& team);

}  // namespace grank::prepare
