// The Bonferroni constants of Zhang's (2011) intervals for Gaussian data. The data are centred, so
// n rows have n - 1 degrees of freedom.
#pragma once

#include <cstdint>
#include <functional>

#include "grank/basics.hpp"

namespace grank::gram {

enum class Moment : std::uint8_t { covariance, correlation };

/// The least kappa at which all intervals of `cols` variables cover with probability 1 - alpha.
double kappa(Moment moment, double rows, Index cols, double alpha);

/// The number of rows that brings kappa down to this value.
double rows_for_kappa(Moment moment, double kappa, Index cols, double alpha);

/// The least x above `low` that passes, to this relative tolerance. All larger ones must pass too.
double least_passing(double low, double tolerance, const std::function<bool(double)>& passes);

}  // namespace grank::gram
