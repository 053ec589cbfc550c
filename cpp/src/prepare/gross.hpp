// Gross errors: cells far beyond where their column's own tail leads, and rows made of them.
#pragma once

#include <vector>

#include "prepare/profile.hpp"

namespace grank::prepare {

/// Moves raw values such as 1e30 closer in, since centring on them would erase the other digits.
void rein_in_sentinels(Draft& draft, const Team& team);

/// Drops gross rows, and makes holes of gross cells. Returns whether it found any.
bool remove_gross(Draft& draft, const std::vector<Marginal>& marginals, const Team& team);

}  // namespace grank::prepare
