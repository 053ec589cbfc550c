// The methods made of l1 linear programs on a Gram matrix.
#pragma once

#include "graph/column_method.hpp"

namespace grank::graph {

std::unique_ptr<ColumnMethod> make(const Dantzig& options, const Inputs& inputs, const Team& team);
std::unique_ptr<ColumnMethod> make(const CLIME& options, const Inputs& inputs, const Team& team);
std::unique_ptr<ColumnMethod> make(const GMACS& options, const Inputs& inputs, const Team& team);

}  // namespace grank::graph
