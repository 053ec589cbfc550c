#include "gram/l1_walk.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.hpp"

namespace grank::gram {
namespace {

constexpr double kLeastPivot = 1e-14;
/// Shares of a direction's l1 norm: of rates that are rounding, and of errors that call for a
/// fresh inverse.
constexpr double kRoundingShare = 1e-13;
constexpr double kDriftShare = 1e-11;

void add_multiple(double step, const std::vector<double>& rates, std::vector<double>& values) {
  const double* column = rates.data();
  const double weight = -step;
  kernels::vectors().subtract(values.data(), &column, &weight, 1, std::ssize(values),
                              values.data());
}

void swap_out(std::vector<Member>& members, Index place) {
  members[place] = members.back();
  members.pop_back();
}

}  // namespace

L1Walk::L1Walk(const L1Problem& problem)
    : problem_(problem),
      residual_(problem.size()),
      dual_product_(problem.size()),
      rates_(problem.size()),
      scratch_(problem.size()) {}

double L1Walk::start() {
  Vertex free;
  for (Index i = 0; i < problem_.size(); ++i) {
    if (problem_.weights[i] == 0) free.support.push_back({i, 1, 0});
  }
  free.tight = free.support;
  adopt(free, 0);
  for (Index i = 0; i < problem_.size(); ++i) {
    const double weight = problem_.weights[i];
    if (weight > 0) penalty_ = std::max(penalty_, std::abs(residual_[i]) / weight);
  }
  return penalty_;
}

void L1Walk::adopt(const Vertex& vertex, double penalty) {
  vertex_ = vertex;
  penalty_ = penalty;
  open_rows_ = open_variables_ = problem_.weights;
  for (const Member& row : vertex_.tight) open_rows_[row.index] = HUGE_VAL;
  for (const Member& variable : vertex_.support) open_variables_[variable.index] = HUGE_VAL;
  invert();
  refine();
  if (!vertex_.support.empty()) refine();
}

/// Gauss-Jordan elimination: the variables replace the slacks of the tight rows one by one.
void L1Walk::invert() {
  const Index k = std::ssize(vertex_.tight);
  inverse_.clear();
  gathered_.assign(k, 0);
  for (Index t = 0; t < k; ++t) inverse_.append(gathered_);
  std::vector<Member> placed(k, {-1, 0, 0});
  for (const Member& variable : vertex_.support) {
    inverse_.solve(gather(variable.index, vertex_.tight), solved_);
    const auto size = [&](Index a) { return placed[a].index < 0 ? std::abs(solved_[a]) : 0; };
    Index best = 0;
    for (Index a = 1; a < k; ++a) best = size(a) > size(best) ? a : best;
    lost_ = !(size(best) > kLeastPivot);
    if (lost_) return;
    inverse_.replace_column(best, solved_);
    placed[best] = variable;
  }
  vertex_.support = std::move(placed);
  lost_ = false;
}

/// One step of iterative refinement of b and of y.
void L1Walk::refine() {
  auto& [support, tight] = vertex_;
  const Index k = std::ssize(tight);
  subtract_product(problem_.gram, problem_.target.data(), support, residual_.data());
  subtract_product(problem_.gram, nullptr, tight, dual_product_.data());
  if (lost_) return;
  const auto bound = [&](const Member& m) { return m.sign * problem_.weights[m.index]; };
  gathered_.resize(k);
  for (Index t = 0; t < k; ++t) {
    gathered_[t] = residual_[tight[t].index] - penalty_ * bound(tight[t]);
  }
  inverse_.solve(gathered_, solved_);
  for (Index a = 0; a < k; ++a) {
    support[a].value += solved_[a];
    gathered_[a] = bound(support[a]) + dual_product_[support[a].index];
  }
  inverse_.solve_transposed(gathered_, solved_);
  for (Index t = 0; t < k; ++t) tight[t].value += solved_[t];
}

const L1Walk::Vector& L1Walk::gather(Index column, const std::vector<Member>& members) {
  const double* entries = problem_.gram.column(column);
  gathered_.resize(members.size());
  for (std::size_t a = 0; a < members.size(); ++a) gathered_[a] = entries[members[a].index];
  return gathered_;
}

/// Makes factor * solved_ the direction of these members.
void L1Walk::set_direction(const std::vector<Member>& members, double factor) {
  direction_ = members;
  speed_ = 0;
  for (std::size_t a = 0; a < members.size(); ++a) {
    direction_[a].value = factor * solved_[a];
    speed_ += std::abs(solved_[a]);
  }
  subtract_product(problem_.gram, nullptr, direction_, rates_.data());
}

/// The direction of b that keeps the tight rows at their bounds, as the penalty grows at this
/// rate. False if it misses them by more than rounding.
bool L1Walk::aim(double growth) {
  gathered_.clear();
  for (const Member& row : vertex_.tight) {
    gathered_.push_back(row.sign * problem_.weights[row.index]);
  }
  inverse_.solve(gathered_, solved_);
  set_direction(vertex_.support, -growth);
  double miss = 0;
  for (std::size_t t = 0; t < gathered_.size(); ++t) {
    miss = std::max(miss, std::abs(rates_[vertex_.tight[t].index] - growth * gathered_[t]));
  }
  return miss <= kDriftShare * speed_;
}

/// The first member that the direction takes to zero. Those of weight 0 may change sign.
kernels::Hit L1Walk::first_zero(const std::vector<Member>& members, double least_rate) const {
  Index first = -1;
  double distance = 1, closing = 0;
  for (Index a = 0; a < std::ssize(members); ++a) {
    const auto [index, sign, value] = members[a];
    const double own_closing = -sign * direction_[a].value;
    const double own_distance = std::max(sign * value, 0.0);
    if (own_closing * distance > closing * own_distance && own_closing > least_rate &&
        problem_.weights[index] > 0) {
      first = a;
      distance = own_distance;
      closing = own_closing;
    }
  }
  return {first, first < 0 ? HUGE_VAL : distance / closing, 0};
}

void L1Walk::advance(double step, std::vector<Member>& members, Vector& product) {
  for (std::size_t a = 0; a < members.size(); ++a) members[a].value += step * direction_[a].value;
  add_multiple(step, rates_, product);
}

/// Makes row i tight. Its slack joins the support as the last member, only to leave it at once.
void L1Walk::add_row(Index i, double side) {
  inverse_.append(gather(i, vertex_.support));
  vertex_.tight.push_back({i, side, 0});
  vertex_.support.push_back({-1, -side, 0});
  open_rows_[i] = HUGE_VAL;
}

/// Moves y until a variable can replace this member of the support, or a row comes loose.
/// False, with the basis as it was before add_row, if y can move for ever or rules out the goal.
bool L1Walk::pivot(Index leaving, double goal) {
  auto& [support, tight] = vertex_;
  const auto [index, sign, value] = support[leaving];
  if (index >= 0) open_variables_[index] = problem_.weights[index];
  inverse_.row(leaving, solved_);
  set_direction(tight, -sign);
  // The rates of the variables that stay should be zero, and so show the size of the errors.
  double least_rate = kRoundingShare * speed_;
  for (const Member& member : support) {
    if (member.index != index)
      least_rate = std::max(least_rate, 30 * std::abs(rates_[member.index]));
  }
  const kernels::Hit entering = kernels::pivots().first_hit(
      {dual_product_.data(), rates_.data(), open_variables_.data(), problem_.size(), 1, 0},
      least_rate, scratch_.data());
  const kernels::Hit loose = first_zero(tight, least_rate);
  const bool enters = entering.index >= 0 && entering.step <= loose.step;
  const bool faint = enters && std::abs(rates_[entering.index]) <= kNullShare * speed_;
  if ((!enters && loose.index < 0) || (faint && prove_infeasible(problem_, goal, direction_))) {
    ray_ = direction_;
    lost_ = index >= 0;
    if (!lost_) drop(leaving, leaving);
    return false;
  }
  advance(std::min(entering.step, loose.step), tight, dual_product_);
  if (!enters) {
    drop(leaving, loose.index);
  } else {
    inverse_.solve(gather(entering.index, tight), solved_);
    inverse_.replace_column(leaving, solved_);
    support[leaving] = {entering.index, -entering.side, 0};
    open_variables_[entering.index] = HUGE_VAL;
  }
  return true;
}

void L1Walk::drop(Index variable, Index row) {
  const Index i = vertex_.tight[row].index;
  open_rows_[i] = problem_.weights[i];
  inverse_.remove(variable, row);
  swap_out(vertex_.support, variable);
  swap_out(vertex_.tight, row);
}

void L1Walk::move_to(double penalty, const Team& team) {
  const double growth = penalty > penalty_ ? 1 : -1;
  ray_.clear();
  // Ties can make a simplex method cycle without moving.
  for (Index stalls = 0; !lost_ && stalls < 50 + 4 * std::ssize(vertex_.tight);) {
    team.throw_if_cancelled();
    if (!aim(growth)) {
      adopt(vertex_, penalty_);
      if (lost_) return;
      aim(growth);
    }
    const kernels::Hit row = kernels::pivots().first_hit(
        {residual_.data(), rates_.data(), open_rows_.data(), problem_.size(), penalty_, growth},
        kRoundingShare * speed_, scratch_.data());
    const kernels::Hit zero = first_zero(vertex_.support, kRoundingShare * speed_);
    const double left = std::abs(penalty - penalty_);
    const double step = std::min({left, row.step, zero.step});
    advance(step, vertex_.support, residual_);
    penalty_ = step == left ? penalty : penalty_ + growth * step;
    if (step == left) break;
    stalls = step > 1e-12 * penalty_ ? 0 : stalls + 1;
    if (row.step < zero.step) add_row(row.index, row.side);
    if (!pivot(row.step < zero.step ? std::ssize(vertex_.support) - 1 : zero.index, penalty))
      return;
  }
  refine();
}

}  // namespace grank::gram
