// Under a multivariate t, or in a volatile market, each row has a size of its own. A large row is
// then large in the residual and in every predictor, which the paper's penalty does not allow for.
#pragma once

#include <vector>

#include "prepare/profile.hpp"

namespace grank::prepare {

/// Whether the sizes of the rows vary by more than Gaussian columns of these correlations explain.
bool rows_are_heavy(const Draft& draft, const std::vector<Marginal>& marginals, const Team& team);

/// Divides each centred row by its size, as one step of fitting a multivariate t does.
void even_out_rows(Draft& draft, const Team& team);

}  // namespace grank::prepare
