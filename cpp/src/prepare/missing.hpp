// Missing cells: refused, dropped with their rows, or kept as holes to be imputed.
#pragma once

#include "prepare/draft.hpp"

namespace grank::prepare {

/// Reads the NaNs of a freshly loaded draft. Afterwards its covariates have none, and its own are
/// listed as holes.
void handle_missing(Draft& draft, Missing rule, const Team& team);

}  // namespace grank::prepare
