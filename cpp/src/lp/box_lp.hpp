// min cost'v subject to Av = rhs and lower <= v <= upper, with few rows and dense columns that
// arrive in batches. Every bound is finite, so any basis is dual feasible and a warm start.
#pragma once

#include <memory>
#include <vector>

#include "lp/highs_solver.hpp"
#include "lp/shortlist.hpp"
#include "support/team.hpp"

namespace grank::lp {

class BoxLp {
 public:
  explicit BoxLp(const Team& team) : team_(team) {}

  /// Starts over. Column i is the slack of row i: free of cost, within +-slack_bounds[i].
  void reset(const std::vector<double>& rhs, const std::vector<double>& slack_bounds);

  /// Appends a column. The caller then writes its entries, which start as zeros, through row().
  void add_column(double cost, double lower, double upper);
  double* row(Index i);

  /// Tries a cheap walk to the optimal vertex, and fails unless its result checks out.
  Status guess();
  /// Hands the LP to HiGHS, in compressed sparse column form and with the current basis.
  Status solve();

  Index rows() const { return std::ssize(rhs_); }
  Index cols() const { return std::ssize(cost_); }
  const std::vector<double>& values() const { return values_; }
  std::vector<double> duals() const { return duals_for(basic(exact_cost_)); }
  const std::vector<Index>& basis() const { return basis_; }
  /// After an infeasible end: a direction in which the dual is unbounded, or nothing.
  const std::vector<double>& ray() const { return ray_; }
  /// The duals of this basis if its columns had these costs.
  std::vector<double> duals_for(const std::vector<double>& basic_costs) const;

 private:
  std::vector<double> basic(const std::vector<double>& columnwise) const;
  void price();
  double balance();
  kernels::Walk<double> start_walk();
  void approach();
  void take_slack_basis();
  bool factorise(double largest_norm);
  LinearProgram sparse_form(double cost_scale) const;
  Basis highs_basis() const;
  bool adopt(const Basis& basis);

  const Team& team_;
  std::unique_ptr<HighsSolver> highs_;
  Shortlist shortlist_;
  std::vector<std::vector<double>> matrix_;
  std::vector<const double*> row_pointers_;
  std::vector<double> rhs_, cost_, exact_cost_, lower_, upper_;
  std::vector<Index> basis_;
  Matrix inverse_;  // Of the basis.
  std::vector<double> basic_values_, side_, reduced_cost_, values_, duals_, ray_;
  std::vector<double> scratch_;
  std::vector<std::int64_t> keys_;
};

}  // namespace grank::lp
