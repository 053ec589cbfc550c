// Tied responses put a kink in the rank loss at b = 0, which hides all but the strongest edges.
// Noise that fills the gaps between the levels removes it, and leaves the regression as it is.
#pragma once

#include <vector>

#include "prepare/profile.hpp"

namespace grank::prepare {

/// Sets the draft's tie_noise, tie_widths and tie_relief, if the ties call for it.
void spread_ties(Draft& draft, const std::vector<Marginal>& marginals, Safeguard mode,
                 const Team& team);

}  // namespace grank::prepare
