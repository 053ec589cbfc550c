#pragma once

#include <vector>

#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::prepare {

/// A value in the data's units is location + scale * (its standardised value).
struct Units {
  std::vector<double> location, scale;
};

/// Gives a column mean 0 and mean square 1, and returns its mean and SD. One that is constant up
/// to rounding becomes zeros, with an SD of 0.
std::pair<double, double> standardize(double* column, Index n);

Units standardize(Matrix& values, const Team& team);

}  // namespace grank::prepare
