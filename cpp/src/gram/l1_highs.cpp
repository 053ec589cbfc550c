#include "gram/l1_highs.hpp"

#include <algorithm>
#include <cmath>

namespace grank::gram {
namespace {

using lp::Place;

/// Member p of the set is row p, and columns 2p and 2p + 1: the two signed parts of its variable.
class WorkingSet {
 public:
  WorkingSet(const L1Problem& problem, double penalty, const Vertex& start)
      : problem_(problem), penalty_(penalty), places_(problem.size(), -1) {
    for (const Member& member : start.support) admit(member.index);
    for (const Member& member : start.tight) admit(member.index);
    for (Index i = 0; i < problem.size(); ++i) {
      const double weight = problem.weights[i];
      if (weight == 0) admit(i);
      if (weight > 0) cost_unit_ = std::min(cost_unit_, weight);
    }
  }

  bool empty() const { return members_.empty(); }

  LinearProgram program() const {
    LinearProgram lp;
    for (const Index i : members_) {
      lp.row_lower.push_back(problem_.target[i] - penalty_ * problem_.weights[i]);
      lp.row_upper.push_back(problem_.target[i] + penalty_ * problem_.weights[i]);
      for (const double sign : {1.0, -1.0}) {
        for (int p = 0; p < std::ssize(members_); ++p) {
          lp.add_entry(p, sign * problem_.gram.column(i)[members_[p]]);
        }
        lp.end_column(problem_.weights[i] / cost_unit_, 0, HUGE_VAL);
      }
    }
    return lp;
  }

  lp::Basis basis(const Vertex& vertex) const {
    lp::Basis basis{std::vector(2 * members_.size(), Place::lower),
                    std::vector(members_.size(), Place::basic)};
    for (const auto& [i, sign, value] : vertex.support) {
      basis.columns[2 * places_[i] + (sign < 0 ? 1 : 0)] = Place::basic;
    }
    for (const auto& [i, sign, value] : vertex.tight) {
      basis.rows[places_[i]] = sign > 0 ? Place::lower : Place::upper;
    }
    return basis;
  }

  Vertex vertex(const lp::HighsSolver& highs) const {
    const lp::Basis basis = highs.basis();
    Vertex vertex;
    for (std::size_t c = 0; c < basis.columns.size(); ++c) {
      if (basis.columns[c] != Place::basic) continue;
      const double sign = c % 2 == 0 ? 1 : -1;
      vertex.support.push_back({members_[c / 2], sign, sign * highs.values()[c]});
    }
    for (std::size_t p = 0; p < members_.size(); ++p) {
      if (basis.rows[p] == Place::basic) continue;
      const double sign = basis.rows[p] == Place::lower ? 1 : -1;
      vertex.tight.push_back({members_[p], sign, cost_unit_ * highs.row_duals()[p]});
    }
    return vertex;
  }

  std::vector<Member> ray(lp::HighsSolver& highs) const {
    std::vector<Member> ray;
    for (const double value : highs.dual_ray()) ray.push_back({members_[ray.size()], 0, value});
    return ray;
  }

  /// Admits the worst of the violated rows, and of the variables that would lower the objective.
  bool grow(const Vertex& vertex) {
    const std::size_t before = members_.size();
    admit_worst(problem_.target.data(), vertex.support, penalty_, primal_rounding(vertex));
    admit_worst(nullptr, vertex.tight, 1, dual_rounding(vertex));
    return members_.size() > before;
  }

 private:
  void admit(Index i) {
    if (places_[i] >= 0) return;
    places_[i] = std::ssize(members_);
    members_.push_back(i);
  }

  void admit_worst(const double* base, const std::vector<Member>& v, double level, double slack) {
    std::vector<double> product(problem_.size());
    subtract_product(problem_.gram, base, v, product.data());
    SparseVector violators;
    for (Index i = 0; i < problem_.size(); ++i) {
      if (places_[i] >= 0 || problem_.weights[i] == HUGE_VAL) continue;
      const double excess = std::abs(product[i]) - level * problem_.weights[i];
      if (excess > slack) violators.push_back({i, excess});
    }
    std::ranges::sort(violators, {}, [](const Entry& e) { return std::pair(-e.value, e.index); });
    violators.resize(std::min(violators.size(), 8 + members_.size() / 4));
    for (const Entry& violator : violators) admit(violator.index);
  }

  const L1Problem& problem_;
  double penalty_;
  /// HiGHS's tolerances are absolute, so the least cost is made 1.
  double cost_unit_ = HUGE_VAL;
  std::vector<Index> members_, places_;
};

}  // namespace

HighsAnswer solve_in_highs(const L1Problem& problem, double penalty, const Vertex& start,
                           const Team& team) {
  WorkingSet set(problem, penalty, start);
  if (set.empty() && !set.grow(start)) return {lp::Status::optimal, {}, {}};
  lp::HighsSolver highs([&team] { return team.cancelled(); });
  Vertex vertex = start;
  do {
    const lp::Basis basis = set.basis(vertex);
    const lp::Status status = highs.solve(set.program(), &basis);
    team.throw_if_cancelled();
    if (status == lp::Status::infeasible) return {status, {}, set.ray(highs)};
    if (status == lp::Status::failed) return {status, {}, {}};
    vertex = set.vertex(highs);
  } while (set.grow(vertex));
  return {lp::Status::optimal, std::move(vertex), {}};
}

}  // namespace grank::gram
