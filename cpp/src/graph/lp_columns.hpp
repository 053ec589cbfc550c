// A column of CLIME and of the Dantzig selector, as an l1 linear program on the standardised table.
#pragma once

#include "gram/l1_path.hpp"
#include "graph/column_method.hpp"

namespace grank::graph {

/// min |t|_1 subject to |Mt - e_j| <= penalty, with M the second moments on the solved scale s.
/// The LP's variable i is t_i s_i s_j, and its objective is |t|_1 s_j^2.
gram::L1Problem clime_problem(const Inputs& inputs, gram::GramView gram, Index j);

/// min |b|_1 subject to |M_j - Mb| <= penalty, outside row j.
gram::L1Problem dantzig_problem(const Inputs& inputs, gram::GramView gram, Index j);

/// Entry j of a sparse vector.
double entry(const SparseVector& vector, Index j);

double largest_l1_norm(const std::vector<SparseVector>& vectors);

/// The regression that column j of a precision matrix stands for. Entry j must be positive.
ColumnEstimate as_regression(const SparseVector& column, Index j);

/// Calls fit(j, a team of one) for each of these columns, and reports progress.
std::vector<ColumnEstimate> fit_each(Index first, Index last, const Team& team,
                                     const std::function<ColumnEstimate(Index, const Team&)>& fit);

}  // namespace grank::graph
