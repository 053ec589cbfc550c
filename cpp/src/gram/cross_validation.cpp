#include "gram/cross_validation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gram/products.hpp"

namespace grank::gram {
namespace {

constexpr double kPathSpan = 1e4;

double total_loss(const FoldLoss& loss, double penalty, const Team& team) {
  std::array<double, kFolds> losses{};
  team.for_each(kFolds,
                [&](Index fold, int) { losses[fold] = loss(static_cast<int>(fold), penalty); });
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

/// Where the parabola through the best loss and its neighbours is lowest, in steps from the best.
double vertex_offset(const std::vector<double>& losses, Index best) {
  if (best == 0 || best + 1 >= std::ssize(losses)) return 0;
  const double before = losses[best - 1] - losses[best];
  const double after = std::max(losses[best + 1] - losses[best], 0.0);
  return (before - after) / (2 * (before + after));
}

}  // namespace

Folds::Folds(const Matrix& values, const Team& team) : rows_(values.rows()) {
  const Index d = values.cols();
  const auto n = static_cast<double>(rows_);
  require_memory(8.0 * (kFolds + 1) * static_cast<double>(d) * static_cast<double>(d),
                 "Cross-validation", "Give a penalty, or use rank_lasso.");
  for (int fold = 0; fold < kFolds; ++fold) {
    const Index count = rows_ - training_rows(fold);
    training_[fold] = second_moments(part(block(values), start(fold), 0, count, d), team);
  }
  whole_ = zeros(d, d);
  team.for_ranges(d, d * kFolds, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      double* whole = whole_.column(j);
      for (int fold = 0; fold < kFolds; ++fold) {
        const double share = static_cast<double>(rows_ - training_rows(fold)) / n;
        double* own = training_[fold].column(j);
        for (Index i = 0; i < d; ++i) whole[i] += own[i] *= share;
      }
      for (int fold = 0; fold < kFolds; ++fold) {
        const double factor = n / static_cast<double>(training_rows(fold));
        double* own = training_[fold].column(j);
        for (Index i = 0; i < d; ++i) own[i] = (whole[i] - own[i]) * factor;
        // A column may vary only in the rows that are left out.
        own[j] = std::max(own[j], whole[j] / (n * n));
      }
    }
  });
}

GramView Folds::whole() const { return symmetric_view(whole_); }

GramView Folds::training(int fold) const { return symmetric_view(training_[fold]); }

double Folds::held_out(int fold, Index i, Index j) const {
  const double odds =
      static_cast<double>(training_rows(fold)) / static_cast<double>(rows_ - training_rows(fold));
  return whole_(i, j) + odds * (whole_(i, j) - training_[fold](i, j));
}

double Folds::held_out_square(int fold, const SparseVector& v) const {
  double square = 0;
  for (auto a = v.begin(); a != v.end(); ++a) {
    double cross = a->value * held_out(fold, a->index, a->index);
    for (auto b = v.begin(); b != a; ++b)
      cross += 2 * b->value * held_out(fold, b->index, a->index);
    square += a->value * cross;
  }
  return square;
}

double Folds::prediction_loss(int fold, Index j, SparseVector coef) const {
  coef.push_back({j, -1});
  return held_out_square(fold, coef);
}

double Folds::precision_loss(int fold, Index j, const SparseVector& column) const {
  const auto own = std::ranges::find(column, j, &Entry::index);
  return held_out_square(fold, column) / 2 - (own == column.end() ? 0 : own->value);
}

double cross_validate(const PenaltyPath& path, const FoldLoss& loss, const Team& team) {
  const auto steps_across = [&](double span) {
    return static_cast<Index>(std::log(span) / -std::log(path.ratio));
  };
  const auto penalty = [&](double step) { return path.largest * std::pow(path.ratio, step); };
  const Index last = steps_across(kPathSpan * path.spread);
  const Index patience = path.patience + steps_across(path.spread);
  std::vector<double> losses;
  Index best = 0;
  for (Index step = 0; step <= std::min(last, best + patience); ++step) {
    const double total = total_loss(loss, penalty(static_cast<double>(step)), team);
    if (!std::isfinite(total)) break;
    losses.push_back(total);
    // Equal fits differ by rounding, which must not choose among them.
    if (total < losses[best] - 1e-10 * std::abs(losses[best])) best = step;
  }
  return penalty(static_cast<double>(best) + vertex_offset(losses, best));
}

}  // namespace grank::gram
