#include "lp/box_lp.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.hpp"
#include "kernels/vectors.hpp"
#include "kernels/vertex_walk.hpp"
#include "support/random.hpp"

namespace grank::lp {
namespace {

constexpr double kAllowedExcess = 1e-9;
constexpr Index kStepsPerRow = 12;
constexpr Index kCachedEntries = 40'000;
constexpr Index kUninterruptedWork = 300'000'000;

}  // namespace

void BoxLp::reset(const std::vector<double>& rhs, const std::vector<double>& slack_bounds) {
  rhs_ = rhs;
  const Index m = rows();
  for (auto* columnwise : {&cost_, &exact_cost_, &lower_, &upper_, &side_}) columnwise->clear();
  if (std::ssize(matrix_) < m) matrix_.resize(m);
  for (auto& entries : matrix_) entries.clear();
  for (Index i = 0; i < m; ++i) add_column(0, -slack_bounds[i], slack_bounds[i]);
  for (Index i = 0; i < m; ++i) row(i)[i] = 1;
  take_slack_basis();
}

void BoxLp::take_slack_basis() {
  const Index m = rows();
  inverse_ = zeros(m, m);
  for (Index i = 0; i < m; ++i) inverse_(i, i) = 1;
  basis_.resize(m);
  std::iota(basis_.begin(), basis_.end(), 0);
  duals_.assign(m, 0);
}

void BoxLp::add_column(double cost, double lower, double upper) {
  // Three tied rows make three dependent columns. Unequal nudges keep them from stalling a solve.
  const auto nudge = static_cast<double>(Random(0, Purpose::perturbation, cols()).bits() >> 44);
  exact_cost_.push_back(cost);
  cost_.push_back(cost * (1 + nudge * 1e-16));
  lower_.push_back(lower);
  upper_.push_back(upper);
  side_.push_back(1);
}

double* BoxLp::row(Index i) {
  matrix_[i].resize(cols());
  return matrix_[i].data();
}

/// Puts each non-basic column at the bound that its reduced cost asks for.
void BoxLp::price() {
  row_pointers_.resize(rows());
  for (Index i = 0; i < rows(); ++i) row_pointers_[i] = row(i);
  reduced_cost_.resize(cols());
  kernels::vectors().subtract(cost_.data(), row_pointers_.data(), duals_.data(), rows(), cols(),
                              reduced_cost_.data());
  for (Index q = 0; q < cols(); ++q) {
    if (side_[q] == 0) side_[q] = 1;
    if (side_[q] * reduced_cost_[q] < -1e-12 * std::abs(cost_[q])) side_[q] = -side_[q];
  }
  for (const Index q : basis_) side_[q] = 0;
}

/// Solves Av = rhs for the basic values, with a step of refinement. Returns the largest error
/// in the rows that clamping them to their bounds would leave.
double BoxLp::balance() {
  const Index m = rows();
  values_.resize(cols());
  for (Index q = 0; q < cols(); ++q) values_[q] = side_[q] < 0 ? upper_[q] : lower_[q];
  for (const Index q : basis_) values_[q] = 0;
  std::vector<double> lack(m);
  kernels::vectors().dots(row_pointers_.data(), m, values_.data(), cols(), lack.data());
  for (Index i = 0; i < m; ++i) lack[i] = rhs_[i] - lack[i];
  basic_values_.assign(m, 0);
  for (int pass = 0;; ++pass) {
    for (Index j = 0; j < m; ++j) {
      for (Index i = 0; i < m; ++i) basic_values_[i] += lack[j] * inverse_(i, j);
    }
    if (pass == 1) break;
    for (Index j = 0; j < m; ++j) {
      for (Index i = 0; i < m; ++i) lack[j] -= matrix_[j][basis_[i]] * basic_values_[i];
    }
  }
  double excess = 0;
  for (Index i = 0; i < m; ++i) {
    const Index q = basis_[i];
    values_[q] = std::clamp(basic_values_[i], lower_[q], upper_[q]);
    const double error =
        std::abs(values_[q] - basic_values_[i]) + std::abs(lack[i]) / (1 + std::abs(rhs_[i]));
    excess = std::isfinite(error) ? std::max(excess, error) : HUGE_VAL;
  }
  return excess;
}

std::vector<double> BoxLp::duals_for(const std::vector<double>& basic_costs) const {
  const Index m = rows();
  std::vector<double> duals(m), lack = basic_costs;
  for (int pass = 0;; ++pass) {
    for (Index j = 0; j < m; ++j) duals[j] += kernels::dot(inverse_.column(j), lack.data(), m);
    if (pass == 1) return duals;
    for (Index j = 0; j < m; ++j) {
      for (Index i = 0; i < m; ++i) lack[i] -= matrix_[j][basis_[i]] * duals[j];
    }
  }
}

std::vector<double> BoxLp::basic(const std::vector<double>& columnwise) const {
  std::vector<double> values;
  values.reserve(basis_.size());
  for (const Index q : basis_) values.push_back(columnwise[q]);
  return values;
}

kernels::Walk<double> BoxLp::start_walk() {
  team_.throw_if_cancelled();
  price();
  balance();
  ray_.resize(rows());
  keys_.resize(2 * cols());
  scratch_.resize(kernels::scratch_size(cols(), inverse_.stride()));
  return {{rows(), cols(), lower_.data(), upper_.data(), basis_.data(), basic_values_.data(),
           side_.data(), reduced_cost_.data(), duals_.data(), ray_.data(), keys_.data()},
          row_pointers_.data(),
          inverse_.column(0),
          inverse_.stride(),
          scratch_.data()};
}

/// Walks most of the way on shortlists, which shrink as fewer columns change sides.
void BoxLp::approach() {
  constexpr int kMostLegs = 24;
  const kernels::Walk<double> walk = start_walk();
  shortlist_.begin(walk);
  Index size = cols();
  for (int leg = 0; leg < kMostLegs; ++leg) {
    const std::vector<double> before = side_;
    if (shortlist_.walk(walk, size, 3 * rows() / 4) != kernels::WalkEnd::gave_up) break;
    start_walk();
    Index changed = 0;
    for (Index q = 0; q < cols(); ++q) changed += static_cast<Index>(side_[q] != before[q]);
    size = std::min(cols(), rows() + 4 * std::max(rows(), changed));
  }
  // Only the basis is kept. Among dependent rows, single precision can make it singular.
  if (!factorise(1e9)) take_slack_basis();
}

Status BoxLp::guess() {
  if (rows() * cols() > kCachedEntries && rows() >= 32 && cols() > 6 * rows()) approach();
  const Index leg = 1 + kUninterruptedWork / (rows() * cols());
  auto end = kernels::WalkEnd::gave_up;
  for (Index left = kStepsPerRow * (rows() + 2); left > 0 && end == kernels::WalkEnd::gave_up;
       left -= leg) {
    end = kernels::vertex_walk().walk(start_walk(), std::min(leg, left));
  }
  if (end == kernels::WalkEnd::ray) return Status::infeasible;
  return end == kernels::WalkEnd::vertex && balance() <= kAllowedExcess ? Status::optimal
                                                                        : Status::failed;
}

LinearProgram BoxLp::sparse_form(double cost_scale) const {
  LinearProgram program;
  program.row_lower = program.row_upper = rhs_;
  for (Index q = 0; q < cols(); ++q) {
    for (Index i = 0; i < rows(); ++i) program.add_entry(static_cast<int>(i), matrix_[i][q]);
    // A range within HiGHS's tolerance can make it cycle, where a fixed column does not.
    const bool fixed = upper_[q] - lower_[q] < kAllowedExcess;
    program.end_column(cost_[q] / cost_scale, fixed ? 0 : lower_[q], fixed ? 0 : upper_[q]);
  }
  return program;
}

Basis BoxLp::highs_basis() const {
  Basis basis{{}, std::vector<Place>(rows(), Place::lower)};
  for (const double side : side_) {
    basis.columns.push_back(side == 0 ? Place::basic : side > 0 ? Place::lower : Place::upper);
  }
  return basis;
}

/// Computes the inverse and the duals of the basis afresh. False if the inverse is too large.
bool BoxLp::factorise(double largest_norm) {
  const Index m = rows();
  Matrix columns(m, m);
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < m; ++j) columns(i, j) = matrix_[i][basis_[j]];
  }
  const double norm = kernels::dense().invert({columns.column(0), m, m, columns.stride()},
                                              {inverse_.column(0), m, m, inverse_.stride()});
  if (!(norm < largest_norm)) return false;
  duals_ = duals_for(basic(cost_));
  return true;
}

/// Recomputes the vertex from HiGHS's basis, since its own values are only good to its tolerances.
bool BoxLp::adopt(const Basis& basis) {
  basis_.clear();
  for (Index q = 0; q < cols(); ++q) {
    const Place place =
        q < rows() && basis.rows[q] == Place::basic ? Place::basic : basis.columns[q];
    side_[q] = place == Place::basic ? 0 : place == Place::lower ? 1 : -1;
    if (place == Place::basic) basis_.push_back(q);
  }
  return std::ssize(basis_) == rows() && factorise(HUGE_VAL) && std::isfinite(balance());
}

Status BoxLp::solve() {
  if (!highs_) highs_ = std::make_unique<HighsSolver>([this] { return team_.cancelled(); });
  price();
  // HiGHS's tolerances are absolute, and the costs are of order 1 / n^2.
  std::vector<double> sizes;
  for (const double cost : cost_) {
    if (cost != 0) sizes.push_back(std::abs(cost));
  }
  std::ranges::sort(sizes);
  const double scale = sizes.empty() ? 1 : std::max(sizes[sizes.size() / 2], 1e-10 * sizes.back());
  const Basis start = highs_basis();
  const Status status = highs_->solve(sparse_form(scale), &start);
  team_.throw_if_cancelled();
  if (status == Status::infeasible) ray_ = highs_->dual_ray();
  if (status != Status::optimal) return status;
  const Basis found = highs_->basis();
  if (!adopt(found)) return Status::failed;
  // What HiGHS's tolerances left, a few steps remove.
  if (balance() > kAllowedExcess / 100 && guess() != Status::optimal) adopt(found);
  return Status::optimal;
}

}  // namespace grank::lp
