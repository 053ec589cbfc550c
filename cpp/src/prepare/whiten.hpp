// Removes serial dependence with one autoregressive filter. A filter that all columns share keeps
// their graph, where a filter for each would not.
#pragma once

#include "prepare/draft.hpp"

namespace grank::prepare {

/// Filters the rows, and sets draft.inflation for the dependence that is left.
void whiten(Draft& draft, const Team& team);

}  // namespace grank::prepare
