// What GMACS's bounds can confirm with this sample, and the sample that they would need for more.
#pragma once

#include <functional>

#include "graph/gmacs.hpp"

namespace grank::graph {

/// Whether entry (j, i) of the estimate, with this value, is kept.
using Keep = std::function<bool(Index j, Index i, double value)>;

/// Zeroes the other entries, off the diagonal.
void restrict_rows(GmacsSolution& solution, const Keep& keep);

enum class Aim : std::uint8_t { any_edge, every_edge };

struct Shortfall {
  double rows_needed = 0;  ///< 0 if the sample is large enough.
  std::string note;
};

/// Roughly the sample in which the bounds would confirm the edges that seem to be there but are not
/// kept. If there are none, it is the sample in which they would notice a moderate one.
Shortfall shortfall(const GmacsSolution& solution, const prepare::Table& table, const Keep& keep,
                    Aim aim, Index assumed_degree = 0);

/// Zeroes the entries below the threshold, and notes it if the sample is too small for them.
void apply_threshold(GmacsSolution& solution, const prepare::Table& table);

}  // namespace grank::graph
