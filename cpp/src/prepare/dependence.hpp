// A column that the others determine has no residual variance, and so no precision.
#pragma once

#include "support/memory.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace grank::prepare {

/// Throws InputError if two standardised columns are equal up to their sign.
void refuse_duplicates(const Matrix& values, const ColumnNames& names);

/// Throws InputError if a standardised column is a linear function of others. Needs rows > cols.
void refuse_dependence(const Matrix& values, const ColumnNames& names, const Team& team);

}  // namespace grank::prepare
