// A partial correlation for every pair, free of the bias that a penalty leaves. Each pair is
// conditioned, by least squares, on the neighbours of both its ends: a neighbour must then be
// missed at both ends to confound it (double selection).
#pragma once

#include <vector>

#include "prepare/table.hpp"
#include "support/sparse_vector.hpp"

namespace grank::inference {

/// A prepared table, with the dense correlations of its columns.
struct Sample {
  Sample(MatrixView x, const DataOptions& options, const Team& team, bool measures_levels = false);

  prepare::Table table;
  Matrix correlations;
};

/// For each column, those that it is conditioned on, in increasing order. Empty: on all columns.
using Neighbourhoods = std::vector<std::vector<Index>>;

/// The indices of the `most` largest values, in increasing order.
std::vector<Index> strongest(SparseVector evidence, Index most);

/// Sets `nodes` to the other neighbours of a and b, followed by a and b.
void list_nodes(const Neighbourhoods& given, Index a, Index b, std::vector<Index>& nodes);

constexpr double kLargestPartial = 1 - 1e-15;

struct Partial {
  double value;
  /// atanh(value) has a variance of about 1 / freedom. It is 0 where the data say nothing.
  double freedom;
};

/// Of a < b among the pairs (0, 1), (0, 2), ..., (1, 2), ... of d columns.
inline Index pair_place(Index a, Index b, Index d) { return a * (2 * d - a - 1) / 2 + b - a - 1; }

/// The share of the rows in which neither column was imputed.
double observed_share(const prepare::Table& table, Index a, Index b);

/// By pair_place.
std::vector<Partial> partial_correlations(const Sample& sample, const Neighbourhoods& given,
                                          const Team& team);

}  // namespace grank::inference
