// Tells a time series from independent rows, also where those are sorted or come in blocks.
#pragma once

#include <vector>

#include "prepare/draft.hpp"

namespace grank::prepare {

/// The columns that the rows are sorted by: the first key, the key among its ties, and so on.
std::vector<Index> sort_keys(const Matrix& values);

/// Whether neighbouring rows are more alike than rows a little further apart. Sorting and blocks
/// make both alike. Throws InputError where most columns wander like prices.
bool rows_are_serial(const Draft& draft, const Team& team);

}  // namespace grank::prepare
