// From a sparse, shrunk start to an estimate near the posterior mean. Each round refits the links
// jointly, de-biases them and the best other pairs, learns a prior from those values, and gives
// each pair the ridge penalty that shrinks it to its posterior mean.
#pragma once

#include "refine/model.hpp"

namespace grank::refine {

/// Each has an entry for each column.
struct Start {
  std::vector<SparseVector> coef;
  std::vector<double> sigma;
  std::vector<std::vector<Index>> forbidden, required;
};

/// The loss can be the likelihood up to this many columns. It needs dense correlations.
constexpr Index kWidestLikelihood = 1024;

struct Fit {
  Network network;
  std::unique_ptr<Model> model;  ///< It borrows the correlations.
};

/// `rows` is the number of independent rows that the correlations are worth.
Fit refine(const Start& start, Moments correlations, double rows, const Team& team);

}  // namespace grank::refine
