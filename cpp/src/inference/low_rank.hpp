// Patterns that run through all pairs, along a few directions in the space of the columns.
#pragma once

#include <vector>

#include "inference/partials.hpp"

namespace grank::inference {

/// Gram-Schmidt. A column that depends on the earlier ones becomes 0. Returns the lengths.
std::vector<double> orthonormalize(Matrix& basis);

/// v'Zv / sqrt(d) for each direction v, where Z holds the normal scores of the pairs. They are
/// clipped, so that the true edges leave no larger a trace than noise does.
std::vector<double> traces(const std::vector<Partial>& partials, const Matrix& directions,
                           const Team& team);

/// Adds factor * UCU' to the values, where U is `basis` and C is `core`. Returns its diagonal.
std::vector<double> add_pattern(std::vector<Partial>& partials, const Matrix& basis,
                                const Matrix& core, double factor, const Team& team);

/// Subtracts the matrix UCU' that best fits the pairs that are not edges, where U is `basis`.
void clear_pattern(std::vector<Partial>& partials, Matrix basis, const Team& team);

}  // namespace grank::inference
