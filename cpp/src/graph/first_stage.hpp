// gRankLasso (Tran & Yu 2022, section 2.2).
#pragma once

#include <functional>

#include "graph/column_method.hpp"
#include "rank/solver.hpp"

namespace grank::graph {

class FirstStage : public ColumnMethod {
 public:
  FirstStage(const RankLasso& rule, const Inputs& inputs, const Team& team);

  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override;

 protected:
  using Adjust = std::function<void(Index, rank::Problem&)>;

  const prepare::Table& table() const { return inputs_.table; }
  double lambda(Index j) const { return lambdas_[j]; }

  /// adjust(j, problem) sets the start and the weights of column j; by default they are lambda_j.
  std::vector<rank::Solution> solve(Index first, Index last, const Team& team,
                                    const Adjust& adjust = nullptr) const;
  void set_weights(double penalty, std::vector<double>& weights) const;
  ColumnEstimate estimate(Index j, const rank::Solution& solution) const;

 private:
  Inputs inputs_;
  rank::Design design_;
  std::vector<double> lambdas_, unit_weights_;
  /// Serial dependence raises the variance of gradient (i, j) by 1 + lingering_i lingering_j at
  /// most.
  std::vector<double> lingering_;
};

std::unique_ptr<ColumnMethod> make(const RankLasso& options, const Inputs& inputs,
                                   const Team& team);

}  // namespace grank::graph
