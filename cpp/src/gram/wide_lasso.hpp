// Scaled lassos on a table too wide for its Gram matrix. Each is solved on the Gram matrix of a
// working set, which grows until no other variable violates the optimality conditions.
#pragma once

#include <functional>
#include <vector>

#include "gram/scaled_lasso.hpp"
#include "support/memory.hpp"

namespace grank::gram {

/// Fills the unit weights of a response, as ScaledLasso::start takes them.
using UnitWeights = std::function<void(Index response, std::vector<double>& weights)>;

/// Regresses columns `first` to `last` - 1, which share each pass over the table.
std::vector<Regression> solve_wide(const Matrix& values, Index first, Index last, ScaleRule rule,
                                   double lambda, const UnitWeights& unit_weights,
                                   const Team& team);

}  // namespace grank::gram
