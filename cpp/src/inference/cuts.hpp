// Cutting a variable into levels loses part of it, so conditioning on the levels leaves dependence
// between pairs that had none. This finds how much, under a latent Gaussian model.
#pragma once

#include <vector>

#include "inference/partials.hpp"

namespace grank::inference {

/// What the cuts do to the partial correlation of a pair. The default is nothing.
struct CutEffect {
  double offset = 0;   ///< The coded value, if the latent one is 0.
  double gain = 1;     ///< The coded value's distance from the offset, over the latent value.
  double freedom = 1;  ///< The share of the freedom that the offset's own noise leaves.
};

/// By pair_place, as are the normal `scores` of the coded values. The table must have its hermite.
std::vector<CutEffect> cut_effects(const Sample& sample, const std::vector<double>& scores,
                                   const Team& team);

}  // namespace grank::inference
