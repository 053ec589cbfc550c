// In many networks, two nodes that share neighbours are likelier to be linked. So pairs that share
// none, one and several each learn a prior of their own.
#pragma once

#include <array>

#include "refine/refine.hpp"

namespace grank::refine {

struct Stratum {
  std::vector<Index> members;  ///< Its candidates.
  double pairs = 0;            ///< Its size, whether they are candidates or not.
};

constexpr int kStrata = 3;

/// Forbidden and required pairs are in none.
std::array<Stratum, kStrata> stratify(const Links& links, const Links& candidates,
                                      const Start& start, const Team& team);

}  // namespace grank::refine
