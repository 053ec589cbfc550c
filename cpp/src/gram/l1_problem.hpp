// The linear program of CLIME, the Dantzig selector and GMACS, and the proofs of its answers:
//
//   primal  min sum w_i |b_i|                 subject to |c - Gb| <= penalty w
//   dual    max c'y - penalty sum w_i |y_i|   subject to |Gy| <= w
#pragma once

#include <optional>
#include <vector>

#include "gram/lasso.hpp"

namespace grank::gram {

struct L1Problem {
  GramView gram;  ///< Positive semidefinite, with entries of about 1 at most.
  std::vector<double> target;
  /// 0 frees a variable and makes its row an equation. Infinity removes both.
  std::vector<double> weights;

  Index size() const { return gram.size; }
};

/// A variable in the basis, or a row at its bound.
struct Member {
  Index index;
  double sign;   ///< Of b_i; for a row, of c_i - (Gb)_i and y_i.
  double value;  ///< b_i, or y_i.
};

/// A basis, with as many rows as variables.
struct Vertex {
  std::vector<Member> support, tight;
};

/// With any y that is feasible, the optimum is at least `offset - penalty * slope` at every
/// penalty. With a y in G's null space, no penalty below `offset / slope` is feasible.
struct DualLine {
  double offset = 0, slope = 0;
};

struct L1Proof {
  double objective = 0;
  double gap = 0;  ///< Relative.
  DualLine line;
};

/// A product with G counts as zero below this share of the other factor's l1 norm.
constexpr double kNullShare = 1e-8;

/// out = base - G v. A null base is zero.
void subtract_product(GramView gram, const double* base, const std::vector<Member>& v, double* out);

/// By how much rounding may take c - Gb past its bounds.
double primal_rounding(const Vertex& vertex);
/// By how much rounding may take Gy past its bounds.
double dual_rounding(const Vertex& vertex);

/// Checks the vertex's values against the whole problem, whichever solver made them.
std::optional<L1Proof> prove_optimal(const L1Problem& problem, double penalty,
                                     const Vertex& vertex);

/// If `ray` shows that the penalty is infeasible, the larger one that any solution needs.
std::optional<double> prove_infeasible(const L1Problem& problem, double penalty,
                                       const std::vector<Member>& ray);

}  // namespace grank::gram
