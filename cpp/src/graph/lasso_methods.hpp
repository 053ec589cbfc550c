// The methods made of lassos on a Gram matrix.
#pragma once

#include "graph/column_method.hpp"

namespace grank::graph {

std::unique_ptr<ColumnMethod> make(const Tiger& options, const Inputs& inputs, const Team& team);
std::unique_ptr<ColumnMethod> make(const PMLE& options, const Inputs& inputs, const Team& team);
std::unique_ptr<ColumnMethod> make(const Neighborhood& options, const Inputs& inputs,
                                   const Team& team);
std::unique_ptr<ColumnMethod> make(const SCIO& options, const Inputs& inputs, const Team& team);
std::unique_ptr<ColumnMethod> make(const GLasso& options, const Inputs& inputs, const Team& team);

/// Throws InputError unless the penalty is absent, or finite and not negative.
void check_penalty(std::optional<double> penalty);
[[noreturn]] void refuse_exact_fit(const std::string& name, double penalty);

}  // namespace grank::graph
