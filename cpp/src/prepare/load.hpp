// Copies the user's table, and refuses what no method can use.
#pragma once

#include <string>
#include <vector>

#include "support/memory.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace grank::prepare {

constexpr Index kMostRows = 100'000'000;

/// Throws InputError unless the table is at least this large, and small enough to work on.
void check_shape(MatrixView x, Index least_rows, Index least_cols);

/// A copy of x, with `spare_cols` more columns that are left uninitialised.
Matrix load(MatrixView x, const Team& team, Index spare_cols = 0);

/// The number of NaNs in each column. Throws InputError at an infinity.
std::vector<Index> count_missing(const Matrix& values, const ColumnNames& names, const Team& team);

/// Throws InputError, with the counts and `advice`, if a value is missing.
void refuse_missing(const std::vector<Index>& missing, const ColumnNames& names,
                    const std::string& advice);

}  // namespace grank::prepare
