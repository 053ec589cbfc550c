#pragma once

#include "prepare/draft.hpp"

namespace grank::prepare {

/// Replaces each of a column's m values by the normal quantile of its midrank / (m + 1).
void take_normal_scores(Draft& draft, const Team& team);

}  // namespace grank::prepare
