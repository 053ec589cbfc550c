// A coarse column, read as a step function f of a standard Gaussian Z that was cut into levels.
#pragma once

#include <vector>

#include "prepare/profile.hpp"

namespace grank::prepare {

/// Sets the draft's coarse columns and their readings. Call it before any step that would part
/// equal values.
void keep_readings(Draft& draft, const std::vector<Marginal>& marginals, const Team& team);

/// Turns any readings, without the holes, into the draft's hermite.
void measure_levels(Draft& draft, const Team& team);

}  // namespace grank::prepare
