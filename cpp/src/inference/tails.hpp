// Residuals that are large together make their correlation vary more than Gaussian ones do.
#pragma once

#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::inference {

/// Below the diagonal: the factor, at least 1, by which the variance of the correlation of two
/// residuals passes the Gaussian one. The residuals, values * weights, have a mean square of 1.
Matrix variance_factors(const Matrix& values, const Matrix& weights, const Team& team);

}  // namespace grank::inference
