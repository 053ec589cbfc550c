// With C the covariance of the tight columns given the rest, the step is C - CKC, where K is 0 on
// the free entries and CKC = C on the held ones. So its cost follows the edges, not all pairs.
#include "gram/completion.hpp"

#include <algorithm>
#include <cmath>

#include "gram/products.hpp"

namespace grank::gram {
namespace {

constexpr std::size_t kLargestSystem = 3000;  // Its factorisation cannot be cancelled.
constexpr int kMostHalvings = 20;
constexpr double kRounding = 1e-15;

Matrix submatrix(const Matrix& matrix, const std::vector<Index>& rows,
                 const std::vector<Index>& cols) {
  Matrix out(std::ssize(rows), std::ssize(cols));
  for (Index c = 0; c < out.cols(); ++c) {
    for (Index r = 0; r < out.rows(); ++r) out(r, c) = matrix(rows[r], cols[c]);
  }
  return out;
}

}  // namespace

Completion::Completion(const std::vector<double>& unexplained, const RoomOf& room) {
  for (Index j = 0; j < std::ssize(unexplained); ++j) {
    (unexplained[j] < kTight ? tight_ : rest_).push_back(j);
    rounding_ += kRounding / unexplained[j];
  }
  for (Index a = 0; a < std::ssize(tight_); ++a) {
    for (Index b = 0; b <= a; ++b) {
      const Pair pair{a, b, a == b ? Room{} : room(tight_[a], tight_[b])};
      (pair.room.down == 0 && pair.room.up == 0 ? held_ : free_).push_back(pair);
    }
    if (std::max(held_.size(), rest_.size()) > kLargestSystem) {
      free_.clear();
      return;
    }
  }
}

double Completion::cost() const {
  const auto cube = [](std::size_t size) { return std::pow(static_cast<double>(size), 3); };
  return (cube(held_.size()) + cube(rest_.size())) / 3 + 5 * cube(tight_.size());
}

/// Empty if rounding has left the rest indefinite.
Matrix Completion::given_the_rest(const Matrix& covariance) const {
  Matrix conditional = submatrix(covariance, tight_, tight_);
  if (rest_.empty()) return conditional;
  Matrix factor = submatrix(covariance, rest_, rest_);
  if (!kernels::dense().cholesky(writable(factor))) return {};
  const Matrix cross = submatrix(covariance, rest_, tight_);
  Matrix coef = submatrix(covariance, rest_, tight_);
  kernels::dense().cholesky_solve(block(factor), writable(coef));
  kernels::dense().add_cross_product(block(cross), block(coef), -1, writable(conditional));
  return conditional;
}

/// Empty if rounding has left the equations indefinite.
Matrix Completion::direction(const Matrix& c) const {
  const Index size = std::ssize(held_);
  Matrix hessian(size, size), entries(size, 1);
  for (Index q = 0; q < size; ++q) {
    const double* first = c.column(held_[q].a);
    const double* second = c.column(held_[q].b);
    entries(q, 0) = first[held_[q].b];
    for (Index p = q; p < size; ++p) {
      const Index a = held_[p].a, b = held_[p].b;
      hessian(p, q) = first[a] * second[b] + first[b] * second[a];
    }
  }
  if (!kernels::dense().cholesky(writable(hessian))) return {};
  kernels::dense().cholesky_solve(block(hessian), writable(entries));
  Matrix rest = zeros(c.rows(), c.cols());  // I - KC
  for (Index j = 0; j < c.cols(); ++j) {
    rest(j, j) = 1;
    for (Index p = 0; p < size; ++p) {
      rest(held_[p].a, j) -= entries(p, 0) * c(held_[p].b, j);
      rest(held_[p].b, j) -= entries(p, 0) * c(held_[p].a, j);
    }
  }
  Matrix step = zeros(c.rows(), c.cols());
  kernels::dense().add_product(block(c), block(rest), 1, writable(step));
  return step;
}

std::optional<double> Completion::step(Matrix& covariance, const Team& team) const {
  if (free_.empty()) return {};
  const Matrix conditional = given_the_rest(covariance);
  if (conditional.cols() == 0) return {};
  const Matrix newton = direction(conditional);
  if (newton.cols() == 0) return {};
  const auto change = [&](const Pair& pair, double length) {
    return std::clamp(length * newton(pair.a, pair.b), -pair.room.down, pair.room.up);
  };
  Matrix trial(conditional.rows(), conditional.cols());
  const auto height = [&](double length) {
    std::copy_n(conditional.column(0), conditional.stride() * conditional.cols(), trial.column(0));
    for (const Pair& pair : free_) trial(pair.a, pair.b) += change(pair, length);
    return log_determinant(trial, team).value_or(-HUGE_VAL);
  };
  const double before = height(0);
  for (int halving = 0; halving < kMostHalvings && std::isfinite(before); ++halving) {
    const double length = std::ldexp(1, -halving), rise = height(length) - before;
    // So close to the top, the whole step is right though its rise is lost in rounding.
    if (!(rise > (halving == 0 ? -rounding_ : rounding_))) continue;
    for (const Pair& pair : free_) {
      const Index i = tight_[pair.a], j = tight_[pair.b];
      covariance(j, i) = covariance(i, j) += change(pair, length);
    }
    return rise > rounding_ ? rise : 0;
  }
  return {};
}

}  // namespace grank::gram
