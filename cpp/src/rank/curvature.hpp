// The Hessian of the smoothed rank loss: (4 / n) sum_k f(r_k) x_k x_k', where f is the density of
// the residuals and each x_k is centred among the rows whose residuals are near its own.
#pragma once

#include <vector>

#include "rank/subproblem.hpp"

namespace grank::rank {

class Curvature {
 public:
  /// Takes the columns to be independent of the residuals. It costs no pass over the rows.
  void assume_independence(const Subproblem& problem, double density);

  /// Weighs each row by the density at its residual, about one centre for all. It needs no sort,
  /// and is nearly right for long tails.
  void weigh(const Subproblem& problem, const double* densities, const Team& team);

  /// Measures it on blocks of neighbouring residuals. That is right for long tails, and also for
  /// groups of nearly tied rows, which make some directions far stiffer than others.
  void measure(const Subproblem& problem, const Ranking& ranking, double narrowest,
               const Team& team);

  /// A BFGS update from a `step` that lowered X'phi by `change`. Returns the curvature that the
  /// step met over the model's.
  double update(const std::vector<double>& step, const std::vector<double>& change);

  gram::GramView view() const { return {hessian_.data(), size_, size_}; }

 private:
  template <class Fill>
  void sum_products(const Subproblem& problem, double least_diagonal, const Team& team,
                    const Fill& fill);

  Index size_ = 0;
  std::vector<double> hessian_, gathered_, roots_;
  std::vector<Index> variables_;  // Those whose correlations_ are at hand.
  std::vector<double> correlations_;
};

}  // namespace grank::rank
