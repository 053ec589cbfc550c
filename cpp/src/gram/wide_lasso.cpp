#include "gram/wide_lasso.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gram/products.hpp"
#include "kernels/cross_products.hpp"
#include "kernels/vectors.hpp"

namespace grank::gram {
namespace {

constexpr double kTolerance = 1e-12;
/// Variables this near their limit join the violators, which mostly saves a further pass.
constexpr double kNearLimit = 0.8;

class WorkingSet {
 public:
  WorkingSet(Index response, Index cols, const UnitWeights& unit_weights)
      : variables_{response}, outside_weights_(cols) {
    unit_weights(response, outside_weights_);
    weights_ = {outside_weights_[response]};
  }

  const Regression& regression() const { return regression_; }

  /// Solves on the working set, and writes the residuals. Returns false if they vanish.
  bool solve(const Matrix& values, ScaleRule rule, double lambda, double* residuals,
             const Team& team) {
    const Index n = values.rows();
    Matrix chosen(n, std::ssize(variables_));
    for (Index a = 0; a < chosen.cols(); ++a) {
      std::copy_n(values.column(variables_[a]), n, chosen.column(a));
    }
    const Matrix moments = second_moments(block(chosen), team);
    lasso_.start(rule, symmetric_view(moments), 0, weights_.data());
    regression_ = {};
    if (!lasso_.solve(lambda, team)) return false;
    regression_ = lasso_.regression();
    std::copy_n(chosen.column(0), n, residuals);
    for (auto& [index, value] : regression_.coef) {
      const double* column = chosen.column(index);
      kernels::vectors().subtract(residuals, &column, &value, 1, n, residuals);
      index = variables_[index];
    }
    return true;
  }

  /// Given X'r / n, admits the worst violators. Returns false if there is none.
  bool grow(const double* gradient, double lambda, std::vector<Index>& found) {
    // The floor keeps 0 * infinity out of the limits.
    const double penalty = std::max(lambda * lasso_.tau(), 1e-100);
    const auto excess = [&](Index i) {
      return std::abs(gradient[i]) - penalty * outside_weights_[i];
    };
    const auto first = found.begin();
    const auto last =
        first + kernels::vectors().exceeding(gradient, outside_weights_.data(), std::ssize(found),
                                             kNearLimit * penalty, 0, found.data());
    const Index taken = std::min<Index>(last - first, 24 + std::ssize(variables_) / 2);
    std::ranges::partial_sort(first, first + taken, last, std::greater(), excess);
    if (taken == 0 || excess(*first) <= kTolerance) return false;
    for (auto i = first; i != first + taken; ++i) {
      variables_.push_back(*i);
      weights_.push_back(std::exchange(outside_weights_[*i], HUGE_VAL));
    }
    return true;
  }

 private:
  std::vector<Index> variables_;  // The response comes first.
  std::vector<double> weights_, outside_weights_;
  ScaledLasso lasso_;
  Regression regression_;
};

/// X'r / n, by strips of the table that stay in the cache while every residual passes.
void set_gradients(const Matrix& values, kernels::Block<const double> residuals, Matrix& out) {
  constexpr Index kStrip = 96;
  const Index n = values.rows();
  for (Index i = 0; i < values.cols(); i += kStrip) {
    const Index width = std::min(kStrip, values.cols() - i);
    for (Index s = 0; s < residuals.cols; ++s) std::fill_n(&out(i, s), width, 0.0);
    kernels::cross_products().add(part(block(values), 0, i, n, width), residuals,
                                  1 / static_cast<double>(n),
                                  part(writable(out), i, 0, width, residuals.cols));
  }
}

}  // namespace

std::vector<Regression> solve_wide(const Matrix& values, Index first, Index last, ScaleRule rule,
                                   double lambda, const UnitWeights& unit_weights,
                                   const Team& team) {
  const Index n = values.rows(), d = values.cols();
  std::vector<WorkingSet> sets;
  sets.reserve(last - first);
  for (Index j = first; j < last; ++j) sets.emplace_back(j, d, unit_weights);
  std::vector<WorkingSet*> open, solved;
  open.reserve(sets.size());
  for (WorkingSet& set : sets) open.push_back(&set);
  Matrix residuals(n, last - first), gradients(d, last - first);
  std::vector<Index> found(d);
  while (!open.empty()) {
    solved.clear();
    for (WorkingSet* set : open) {
      double* own = residuals.column(std::ssize(solved));
      if (set->solve(values, rule, lambda, own, team)) solved.push_back(set);
    }
    const Index count = std::ssize(solved);
    set_gradients(values, part(block(residuals), 0, 0, n, count), gradients);
    open.clear();
    for (Index s = 0; s < count; ++s) {
      if (solved[s]->grow(gradients.column(s), lambda, found)) open.push_back(solved[s]);
    }
  }
  std::vector<Regression> regressions;
  regressions.reserve(sets.size());
  for (const WorkingSet& set : sets) regressions.push_back(set.regression());
  return regressions;
}

}  // namespace grank::gram
