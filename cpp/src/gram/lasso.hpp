// The lasso on a Gram matrix: min b'Gb / 2 - c'b + sum w_i |b_i|, by an active-set method.
// It solves each active set exactly, so poor conditioning costs it no extra steps.
#pragma once

#include <vector>

#include "gram/active_cholesky.hpp"
#include "support/sparse_vector.hpp"

namespace grank::gram {

/// A symmetric matrix, both triangles filled.
struct GramView {
  const double* data;
  Index size, stride;
  const double* column(Index j) const { return data + j * stride; }
};

class Lasso {
 public:
  /// Starts a problem at b = `coef`, where c - Gb is `gradient`.
  void start_with_gradient(GramView gram, const double* gradient, const SparseVector& coef);
  /// Starts a problem with this c at b = `coef`.
  void start(GramView gram, const double* target, const SparseVector& coef = {});

  /// Moves from the current b to the optimum for these weights, which may be 0, or infinite
  /// where b is 0. Returns false if it ran out of rounds before |c - Gb| <= w + tolerance.
  bool solve(const double* weights, double tolerance, int most_rounds);

  /// Goes on with a solve() that ran out of rounds.
  bool admit_until_optimal(const double* weights, double tolerance, int most_rounds);

  /// start() and solve() in one, which saves a pass over the columns of `coef`.
  bool solve_from(GramView gram, const double* target, const SparseVector& coef,
                  const double* weights, double tolerance, int most_rounds);

  /// v'G^-1 v on the active set, with v = w sign(b): how fast sum w_i |b_i| falls as b follows a
  /// growing multiple of the weights.
  double shrinkage_rate(const double* weights);

  /// The non-zero coefficients, in no order.
  const SparseVector& coef() const { return coef_; }
  /// c - Gb.
  const std::vector<double>& gradient() const { return gradient_; }
  double smallest_pivot() const { return factor_.smallest_pivot(); }

 private:
  void activate(Index variable, double value, double sign);
  void extend_factor();
  bool admit_violators(const double* weights, double tolerance);
  void minimise_on_active(const double* weights);
  void step_to_minimum(const double* weights);
  void record_move(Index variable, double change);
  void update_gradient();

  GramView gram_{};
  SparseVector coef_;
  std::vector<double> signs_, gradient_;
  ActiveCholesky factor_;
  std::vector<char> is_active_;
  std::vector<Index> found_;
  std::vector<double> products_, imbalance_, step_, before_, moves_;
  std::vector<const double*> moved_columns_;
};

}  // namespace grank::gram
