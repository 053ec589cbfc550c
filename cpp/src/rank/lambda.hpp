#pragma once

#include <cstdint>
#include <vector>

#include "grank/methods.hpp"
#include "rank/design.hpp"

namespace grank::rank {

/// Throws InputError, naming the field, unless `rule` can be used.
void check(const RankLasso& rule);

/// Algorithm 1 of Tran & Yu, for the columns factors[j] * design.column(j).
/// The design's rows must be in random order.
std::vector<double> simulate_lambda(const Design& design, const std::vector<double>& factors,
                                    const RankLasso& rule, std::uint64_t seed, const Team& team);

}  // namespace grank::rank
