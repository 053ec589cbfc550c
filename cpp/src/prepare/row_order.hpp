// Random draws are handed out by row, so the rows first get an order that their values fix. No
// change of a column's units, offset or sign, or of the order of rows or columns, alters it.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/sort.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::prepare {

/// A shuffle of the rows of a standardised table: the old number of each new row.
std::vector<kernels::Row> canonical_order(const Matrix& values, std::uint64_t seed,
                                          const Team& team);

/// Keeps these rows, in this order.
void take_rows(Matrix& values, const std::vector<kernels::Row>& rows, const Team& team);

}  // namespace grank::prepare
