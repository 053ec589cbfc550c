// Checks that the single regression and its parts share.
#pragma once

#include <string>
#include <vector>

#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::regression {

/// Throws InputError unless `values` holds `rows` finite numbers, and at least two.
void check_vector(const std::vector<double>& values, const char* name, Index rows);

/// A finite copy of x, with `y` as one more column if it is given.
Matrix load_finite(MatrixView x, const std::vector<double>* y,
                   const std::vector<std::string>& names, const Team& team);

/// One weight for each column, from one value or from as many as there are columns.
std::vector<double> expand_penalty(const std::vector<double>& penalty, Index cols);

}  // namespace grank::regression
