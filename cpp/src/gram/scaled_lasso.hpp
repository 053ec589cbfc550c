// One variable's lasso on the others, at the penalty lambda * tau. Four methods differ only in the
// equation that ties the scale tau to the residuals r = x_j - Xb.
#pragma once

#include <cstdint>
#include <vector>

#include "gram/lasso.hpp"
#include "support/team.hpp"

namespace grank::gram {

enum class ScaleRule : std::uint8_t {
  none,         ///< tau = 1: the plain lasso.
  square_root,  ///< tau^2 = r'r / n.
  likelihood,   ///< tau^2 = x_j'r / n.
  inverse,      ///< (1 - lambda) tau = x_j'r / n: SCIO, whose column is (e_j - b) / tau.
};

struct Regression {
  SparseVector coef;  ///< In no order.
  /// The method's own estimate of 1 / Theta_jj; 0 where there is no solution.
  double residual_variance = 0;
  /// The lasso's, over the mean square of the response.
  double duality_gap = 0;
};

class ScaledLasso {
 public:
  /// Borrows `unit_weights`: the weights at lambda * tau = 1, with infinity for the response.
  void start(ScaleRule rule, GramView gram, Index response, const double* unit_weights);

  /// Moves to the optimum at this lambda. Returns false if there is none, because the residuals
  /// vanish. Throws SolverError if the optimality conditions cannot be met.
  bool solve(double lambda, const Team& team);

  /// The smallest lambda at which every penalised coefficient is 0, under ScaleRule::none.
  double largest_lambda(const Team& team);

  /// In no order.
  const SparseVector& coef() const { return lasso_.coef(); }
  double tau() const { return tau_; }
  Regression regression() const;

 private:
  /// While the signs hold, r'r / n = floor + rate tau^2 and x_j'r / n = floor + slope tau.
  struct Segment {
    double floor, rate, slope;
  };

  bool solve_at(double penalty, const Team& team);
  bool is_stationary() const;
  double covariance_with_residuals() const;
  double mean_square() const;
  double residual_variance() const;
  Segment segment();
  double root(const Segment& segment, double lambda) const;

  ScaleRule rule_ = ScaleRule::none;
  GramView gram_{};
  const double* target_ = nullptr;
  const double* unit_weights_ = nullptr;
  double variance_ = 1, tau_ = 1;
  std::vector<double> weights_;
  Lasso lasso_;
};

}  // namespace grank::gram
