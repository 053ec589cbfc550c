// The centred log-ratio transform, for counts and compositions.
#pragma once

#include <vector>

#include "prepare/draft.hpp"

namespace grank::prepare {

/// Replaces x by log(x / s + delta), where the size s of each row gives all rows the same mean.
/// delta is 0 unless there are zeros. Returns how strongly each column follows log s, which is
/// less than 1 where its values are near delta.
std::vector<double> take_log_ratios(Draft& draft, const Team& team);

/// Rows with a fixed mean make the columns dependent, and negatively correlated. This gives each
/// row a new, random size, of the variance that independent columns would have given it.
void reopen_composition(Draft& draft, const std::vector<double>& slopes, const Team& team);

}  // namespace grank::prepare
