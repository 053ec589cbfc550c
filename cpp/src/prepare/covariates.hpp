// Adjusts for covariates by least squares.
#pragma once

#include "prepare/draft.hpp"

namespace grank::prepare {

/// Replaces each column by its residual on the covariates, and returns how many of those are
/// linearly independent.
Index remove_covariates(Draft& draft, const Team& team);

}  // namespace grank::prepare
