// Guesses the optimal vertex of an L1Problem by following it as the penalty moves: the parametric
// dual simplex method. With k variables in the basis, a pivot reads 2k columns of G.
#pragma once

#include "gram/basis_inverse.hpp"
#include "gram/l1_problem.hpp"
#include "kernels/pivots.hpp"
#include "support/team.hpp"

namespace grank::gram {

class L1Walk {
 public:
  /// Borrows the problem.
  explicit L1Walk(const L1Problem& problem);

  /// Goes to the least penalty at which only the free variables are in use, and returns it.
  double start();
  /// Takes over a basis that is optimal at this penalty, and computes its values.
  void adopt(const Vertex& vertex, double penalty);

  /// Walks up or down to this penalty. It ends early where it finds a ray, or is lost.
  void move_to(double penalty, const Team& team);

  const Vertex& vertex() const { return vertex_; }
  /// The direction in which the dual seemed unbounded, if that ended the last move.
  const std::vector<Member>& ray() const { return ray_; }

 private:
  using Vector = std::vector<double>;

  void invert();
  void refine();
  const Vector& gather(Index column, const std::vector<Member>& members);
  void set_direction(const std::vector<Member>& members, double factor);
  bool aim(double growth);
  kernels::Hit first_zero(const std::vector<Member>& members, double least_rate) const;
  void advance(double step, std::vector<Member>& members, Vector& product);
  void add_row(Index i, double side);
  bool pivot(Index leaving, double goal);
  void drop(Index variable, Index row);

  const L1Problem& problem_;
  double penalty_ = 0;
  bool lost_ = false;
  Vertex vertex_;
  BasisInverse inverse_;
  Vector residual_, dual_product_;       ///< c - Gb and -Gy.
  Vector open_rows_, open_variables_;    ///< The weights, but infinite in the basis.
  std::vector<Member> direction_, ray_;  ///< Rates of b or of y.
  Vector rates_;                         ///< -G direction_.
  double speed_ = 0;                     ///< The l1 norm of direction_.
  Vector gathered_, solved_, scratch_;
};

}  // namespace grank::gram
