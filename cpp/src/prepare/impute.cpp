#include "prepare/impute.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gram/lasso.hpp"
#include "gram/products.hpp"
#include "kernels/vectors.hpp"
#include "support/normal.hpp"
#include "support/random.hpp"

namespace grank::prepare {
namespace {

constexpr int kRounds = 6;
constexpr Index kWidestGram = 2048;
constexpr Index kNeighbours = 12;

struct Regression {
  SparseVector coef;
  double sd = 1;
};

/// Regresses the `targets`, which are positions among `columns`, on the rest of those.
void regress(const Matrix& values, const std::vector<Index>& columns,
             const std::vector<Index>& targets, double penalty, std::vector<Regression>& models,
             const Team& team) {
  const Matrix moments = gram::second_moments(gram::block(values), team);
  const gram::GramView view{moments.column(0), moments.cols(), moments.stride()};
  team.for_ranges(std::ssize(targets), 100 * view.size, [&](Index first, Index last) {
    gram::Lasso lasso;
    for (Index t = first; t < last; ++t) {
      const Index target = targets[t];
      Regression& model = models[columns[target]];
      std::vector<double> weights(view.size, penalty * model.sd);
      weights[target] = HUGE_VAL;
      lasso.start(view, view.column(target));
      // Shrunken coefficients would dilute the edges, so strong ones are then relieved as by the
      // MCP.
      for (int pass = 0; pass < 3; ++pass) {
        for (const auto [i, value] : lasso.coef())
          weights[i] = std::max(penalty * model.sd - std::abs(value), 0.0);
        lasso.solve(weights.data(), 1e-10, 100);
      }
      double variance = moments(target, target);
      model.coef.clear();
      for (const auto [i, value] : lasso.coef()) {
        variance -= value * (moments(i, target) + lasso.gradient()[i]);
        model.coef.push_back({columns[i], value});
      }
      model.sd = std::sqrt(std::max(variance, 1e-8));
    }
  });
}

/// A wide table has no room for its Gram matrix, so a column draws on its closest columns alone.
std::vector<Index> closest_columns(const Matrix& values, Index j) {
  std::vector<const double*> columns(values.cols());
  for (Index i = 0; i < values.cols(); ++i) columns[i] = values.column(i);
  std::vector<double> products(values.cols());
  kernels::vectors().dots(columns.data(), values.cols(), columns[j], values.rows(),
                          products.data());
  products[j] = HUGE_VAL;
  std::vector<Index> order(values.cols());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(order, order.begin() + kNeighbours, {},
                            [&](Index i) { return -std::abs(products[i]); });
  return {order.begin(), order.begin() + kNeighbours};
}

/// A name for a column that no change of units or of order alters.
std::uint64_t fingerprint(const Draft& draft, Index j) {
  const double sign = orientation(draft.values.column(j), draft.order);
  std::uint64_t print = 0;
  for (Index k = 0; k < std::min<Index>(draft.rows(), 256); ++k) {
    print = print * 1'000'003 +
            static_cast<std::uint64_t>(std::llround(sign * 97.3 * draft.values(draft.order[k], j)));
  }
  return print;
}

class Imputer {
 public:
  Imputer(Draft& draft, const Team& team)
      : draft_(draft),
        team_(team),
        models_(draft.cols()),
        prints_(draft.cols()),
        signs_(draft.cols()),
        places_(draft.rows()) {
    for (Index k = 0; k < draft.rows(); ++k) places_[draft.order[k]] = k;
    for (Index j = 0; j < draft.cols(); ++j) {
      if (draft.holes[j].empty()) continue;
      targets_.push_back(j);
      prints_[j] = fingerprint(draft, j);
      signs_[j] = orientation(draft.values.column(j), draft.order);
    }
    std::ranges::stable_sort(targets_, {}, [&](Index j) { return prints_[j]; });
    if (draft.cols() <= kWidestGram) return;
    neighbours_.resize(targets_.size());
    team.for_each(std::ssize(targets_), [&](Index t, int) {
      neighbours_[t] = closest_columns(draft.values, targets_[t]);
    });
  }

  void fit_models() {
    const Matrix& values = draft_.values;
    // A chance correlation that entered here would be drawn into the holes, and grow.
    const double penalty = -normal_quantile(0.05 / static_cast<double>(draft_.cols())) /
                           std::sqrt(static_cast<double>(draft_.rows()));
    if (neighbours_.empty()) {
      std::vector<Index> all(values.cols());
      std::iota(all.begin(), all.end(), 0);
      return regress(values, all, targets_, penalty, models_, team_);
    }
    team_.for_each(std::ssize(targets_), [&](Index t, int) {
      Matrix near(values.rows(), kNeighbours);
      for (Index i = 0; i < kNeighbours; ++i)
        std::copy_n(values.column(neighbours_[t][i]), values.rows(), near.column(i));
      regress(near, neighbours_[t], {0}, penalty, models_, team_.solo());
    });
  }

  /// A sweep of Gibbs sampling.
  void draw(int round) {
    Matrix& values = draft_.values;
    for_each_strip(values, team_, [&](Index first, Index count) {
      for (const Index j : targets_) {
        const std::vector<Row>& holes = draft_.holes[j];
        for (auto k = std::ranges::lower_bound(holes, first);
             k != holes.end() && *k < first + count; ++k) {
          Random random(draft_.seed, Purpose::imputation,
                        prints_[j] + kRounds * places_[*k] + round);
          double value =
              signs_[j] * models_[j].sd * normal_quantile(0.001 + 0.998 * random.uniform());
          for (const auto [i, coef] : models_[j].coef) value += coef * values(*k, i);
          values(*k, j) = value;
        }
      }
    });
  }

 private:
  Draft& draft_;
  const Team& team_;
  std::vector<Regression> models_;
  std::vector<std::uint64_t> prints_;
  std::vector<double> signs_;
  std::vector<Index> places_, targets_;
  std::vector<std::vector<Index>> neighbours_;
};

}  // namespace

void impute(Draft& draft, const Team& team) {
  Imputer imputer(draft, team);
  for (int round = 0; round < kRounds; ++round) {
    imputer.fit_models();
    imputer.draw(round);
  }
  standardize(draft.values, team);
  draft.imputed = draft.holes;
}

}  // namespace grank::prepare
