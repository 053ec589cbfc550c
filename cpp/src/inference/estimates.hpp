// The estimates that the tests rest on. With rows to spare they are the sample's own partial
// correlations, which assume no sparsity. Otherwise the refined fit says what to condition on.
// Common factors are shrunk in a sample while that is done, which adds to its notes.
#pragma once

#include <array>

#include "inference/partials.hpp"

namespace grank::inference {

std::vector<Partial> estimate_pairs(Sample& sample, const Team& team);

/// Each pair is conditioned on the same columns in both samples, so a bias cancels where they
/// come from one model.
std::array<std::vector<Partial>, 2> estimate_pairs_alike(Sample& one, Sample& two,
                                                         const Team& team);

}  // namespace grank::inference
