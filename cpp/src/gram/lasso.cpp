#include "gram/lasso.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/vectors.hpp"

namespace grank::gram {
namespace {

constexpr double kDependent = 1e-10;
constexpr Index kLeastBatch = 3;

}  // namespace

void Lasso::start_with_gradient(GramView gram, const double* gradient, const SparseVector& coef) {
  gram_ = gram;
  gradient_.assign(gradient, gradient + gram.size);
  is_active_.assign(gram.size, 0);
  found_.resize(gram.size);
  coef_.clear();
  signs_.clear();
  factor_.clear();
  for (const auto [index, value] : coef) {
    if (value != 0) activate(index, value, std::copysign(1.0, value));
  }
  extend_factor();
}

void Lasso::start(GramView gram, const double* target, const SparseVector& coef) {
  start_with_gradient(gram, target, coef);
  for (const auto [index, value] : coef_) record_move(index, value);
  update_gradient();
}

void Lasso::activate(Index variable, double value, double sign) {
  coef_.push_back({variable, value});
  signs_.push_back(sign);
  is_active_[variable] = 1;
}

/// Appends the active variables that the factor lacks.
void Lasso::extend_factor() {
  constexpr Index kBatch = ActiveCholesky::kBatch;
  while (factor_.size() < std::ssize(coef_)) {
    const Index old = factor_.size(), missing = std::ssize(coef_) - old;
    const Index count = missing < kLeastBatch ? 1 : std::min(missing, kBatch);
    const Index width = count == 1 ? 1 : kBatch;
    products_.resize(std::max(std::ssize(products_), (old + count) * width));
    for (Index b = 0; b < width; ++b) {
      // A short batch repeats its last variable.
      const double* column = gram_.column(coef_[old + std::min(b, count - 1)].index);
      for (Index a = 0; a < old + count; ++a) products_[a * width + b] = column[coef_[a].index];
    }
    if (count == 1) {
      factor_.append(products_.data());
    } else {
      factor_.append_batch(products_.data(), count);
    }
  }
}

void Lasso::record_move(Index variable, double change) {
  moved_columns_.push_back(gram_.column(variable));
  moves_.push_back(change);
}

void Lasso::update_gradient() {
  kernels::vectors().subtract(gradient_.data(), moved_columns_.data(), moves_.data(),
                              std::ssize(moves_), gram_.size, gradient_.data());
  moved_columns_.clear();
  moves_.clear();
}

/// Activates the worst violators. Correlated ones mostly drop out again, so it takes only a few.
bool Lasso::admit_violators(const double* weights, double tolerance) {
  const Index count = kernels::vectors().exceeding(gradient_.data(), weights, gram_.size, 1,
                                                   -tolerance, found_.data());
  const auto first = found_.begin();
  const auto last = std::remove_if(first, first + count, [&](Index i) { return is_active_[i]; });
  const Index taken = std::min<Index>(last - first, 6 + std::ssize(coef_) / 2);
  std::partial_sort(first, first + taken, last, [&](Index a, Index b) {
    return std::abs(gradient_[a]) - weights[a] > std::abs(gradient_[b]) - weights[b];
  });
  const Index old = factor_.size();
  for (auto i = first; i != first + taken; ++i) activate(*i, 0, std::copysign(1.0, gradient_[*i]));
  extend_factor();
  // The rows after a dependent one hold rounding noise over its tiny pivot, so they must wait.
  for (Index a = old; a + 1 < factor_.size(); ++a) {
    if (factor_.pivot(a) >= kDependent * gram_.column(coef_[a].index)[coef_[a].index]) continue;
    for (Index b = a + 1; b < factor_.size(); ++b) is_active_[coef_[b].index] = 0;
    factor_.truncate(a + 1);
    coef_.resize(a + 1);
    signs_.resize(a + 1);
  }
  return taken > 0;
}

void Lasso::minimise_on_active(const double* weights) {
  imbalance_.clear();
  before_.clear();
  for (std::size_t a = 0; a < coef_.size(); ++a) {
    imbalance_.push_back(gradient_[coef_[a].index] - signs_[a] * weights[coef_[a].index]);
    before_.push_back(coef_[a].value);
  }
  step_to_minimum(weights);
}

/// Steps towards the optimum under the current signs, and drops each coefficient that reaches 0.
/// The gradient is that at `before_`, and is brought up to date.
void Lasso::step_to_minimum(const double* weights) {
  while (!coef_.empty()) {
    step_ = imbalance_;
    factor_.solve(step_.data());
    double length = 1;
    Index blocking = -1;
    for (Index a = 0; a < std::ssize(coef_); ++a) {
      const auto [index, value] = coef_[a];
      if (weights[index] == 0 || signs_[a] * step_[a] >= 0) continue;
      const double reach = std::max(0.0, -value / step_[a]);
      if (reach > length) continue;
      length = reach;
      blocking = a;
    }
    for (std::size_t a = 0; a < coef_.size(); ++a) {
      coef_[a].value += length * step_[a];
      imbalance_[a] *= 1 - length;
    }
    if (blocking < 0) break;
    record_move(coef_[blocking].index, -before_[blocking]);
    is_active_[coef_[blocking].index] = 0;
    factor_.remove(blocking);
    coef_.erase(coef_.begin() + blocking);
    for (auto* values : {&signs_, &imbalance_, &before_}) values->erase(values->begin() + blocking);
  }
  for (std::size_t a = 0; a < coef_.size(); ++a) {
    record_move(coef_[a].index, coef_[a].value - before_[a]);
    if (coef_[a].value != 0) signs_[a] = std::copysign(1.0, coef_[a].value);
  }
  update_gradient();
}

bool Lasso::admit_until_optimal(const double* weights, double tolerance, int most_rounds) {
  for (int round = 0; round < most_rounds; ++round) {
    if (!admit_violators(weights, tolerance)) return true;
    minimise_on_active(weights);
  }
  return false;
}

bool Lasso::solve(const double* weights, double tolerance, int most_rounds) {
  minimise_on_active(weights);
  return admit_until_optimal(weights, tolerance, most_rounds);
}

bool Lasso::solve_from(GramView gram, const double* target, const SparseVector& coef,
                       const double* weights, double tolerance, int most_rounds) {
  start_with_gradient(gram, target, coef);
  imbalance_.clear();
  for (const Entry& entry : coef_) imbalance_.push_back(entry.value);
  factor_.multiply(imbalance_.data());
  for (std::size_t a = 0; a < coef_.size(); ++a) {
    imbalance_[a] = target[coef_[a].index] - imbalance_[a] - signs_[a] * weights[coef_[a].index];
  }
  before_.assign(coef_.size(), 0);
  step_to_minimum(weights);
  return admit_until_optimal(weights, tolerance, most_rounds);
}

double Lasso::shrinkage_rate(const double* weights) {
  imbalance_.clear();
  for (std::size_t a = 0; a < coef_.size(); ++a) {
    imbalance_.push_back(signs_[a] * weights[coef_[a].index]);
  }
  step_ = imbalance_;
  factor_.solve(step_.data());
  return std::inner_product(step_.begin(), step_.end(), imbalance_.begin(), 0.0);
}

}  // namespace grank::gram
