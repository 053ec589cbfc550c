#pragma once

#include "prepare/draft.hpp"
#include "support/random.hpp"

namespace grank::prepare {

/// A value for each row, spread evenly over -1/2 to 1/2 and nearly orthogonal to every column.
/// Plain noise would correlate with the columns by chance, and so make the graph depend on the
/// seed.
std::vector<double> balanced_noise(const Draft& draft, Purpose purpose, const Team& team);

}  // namespace grank::prepare
