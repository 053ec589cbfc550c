// The first checks of a table of observations.
#pragma once

#include "prepare/draft.hpp"

namespace grank::prepare {

/// Copies the table and its covariates, as they are.
Draft load_draft(MatrixView x, const DataOptions& options, const Team& team);

/// Throws InputError if a column is constant, or its SD so extreme that a precision could overflow.
void refuse_degenerate(const Units& units, const ColumnNames& names);

}  // namespace grank::prepare
