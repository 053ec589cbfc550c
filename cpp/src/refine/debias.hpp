// Undoes the shrinkage of a fit, one link at a time: a Newton step frees that link, while the
// others keep their penalties and adjust.
#pragma once

#include "refine/model.hpp"

namespace grank::refine {

struct Debiased {
  double value;
  double information;  ///< In one row.
  double curvature;
};

/// One for each of the `candidates`, which include the network's links.
std::vector<Debiased> debias(const Network& network, const Links& candidates, Moments correlations,
                             const Model& model, const Team& team);

/// For the pairs (0, 1), (0, 2), ..., (1, 2), ...
std::vector<Debiased> debias_all(const Network& network, Moments correlations, const Model& model,
                                 const Team& team);

}  // namespace grank::refine
