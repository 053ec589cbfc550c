// The most accurate estimate: the rank fit, de-biased and shrunk by empirical Bayes.
#pragma once

#include "graph/column_method.hpp"
#include "refine/refine.hpp"

namespace grank::graph {

struct Refinement {
  std::vector<ColumnEstimate> rank_fit;
  refine::Fit fit;
};

/// `correlations` are the table's, and dense unless it is wider than refine::kWidestLikelihood.
Refinement refine_rank_fit(const Inputs& inputs, refine::Moments correlations, const Team& team);

std::unique_ptr<ColumnMethod> make(const Refined& options, const Inputs& inputs, const Team& team);

}  // namespace grank::graph
