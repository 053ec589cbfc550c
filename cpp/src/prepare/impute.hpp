// Fills holes by stochastic EM: each column is regressed on the others by the lasso, and its holes
// are drawn from that regression. Filling in predictions alone would make false edges at large n.
#pragma once

#include "prepare/draft.hpp"

namespace grank::prepare {

void impute(Draft& draft, const Team& team);

}  // namespace grank::prepare
