#include "prepare/levels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "rank/ranking.hpp"
#include "support/normal.hpp"

namespace grank::prepare {
namespace {

/// The chance of a tie from which a column is coarse: 14 even levels, or one with 27% of the rows.
/// Below it the cuts lose little.
constexpr double kCoarse = 0.07;
/// A column that keeps less than this share of what its levels could is ruled by a long tail. Its
/// correlations would say next to nothing about the latent ones.
constexpr double kLeastKept = 0.5;
constexpr Index kTerms = 64;
/// Steps that lie within this of each other, in log odds, count as one.
constexpr double kResolution = 0.02;

struct Step {
  double below;  ///< The share of the rows.
  double height;
};

std::vector<Step> find_steps(const double* sorted, Index n) {
  std::vector<Step> steps;
  double group = HUGE_VAL;
  for (Index k = 1; k < n; ++k) {
    const double rise = sorted[k] - sorted[k - 1];
    if (rise == 0) continue;
    const double below = static_cast<double>(k) / static_cast<double>(n);
    const double own = std::trunc(std::log(below / (1 - below)) / kResolution);
    if (std::exchange(group, own) != own) steps.push_back({below, 0});
    Step& step = steps.back();
    step.height += rise;
    step.below = std::lerp(step.below, below, rise / step.height);
  }
  return steps;
}

/// A step at Z = t adds height * density(t) He_(k-1)(t) / sqrt(k!) to term k.
std::array<double, kTerms> hermite_terms(const std::vector<Step>& steps) {
  std::array<double, kTerms> terms{};
  for (const auto [below, height] : steps) {
    const double t = normal_quantile(below);
    double before = 0, current = height * normal_density(t), root = 0;
    for (Index k = 0; k < kTerms; ++k) {
      const double next_root = std::sqrt(static_cast<double>(k + 1));
      terms[k] += current / next_root;
      before = std::exchange(current, (t * current - root * before) / next_root);
      root = next_root;
    }
  }
  return terms;
}

/// The variance of Z's mean within its level: the most of Z that any coding of the levels keeps.
double most_kept(const std::vector<Step>& steps) {
  double kept = 0, below = 0, density = 0;
  for (const Step& step : steps) {
    const double next = normal_density(normal_quantile(step.below));
    kept += (next - density) * (next - density) / (step.below - below);
    below = step.below;
    density = next;
  }
  return kept + density * density / (1 - below);
}

}  // namespace

void keep_readings(Draft& draft, const std::vector<Marginal>& marginals, const Team& team) {
  for (Index j = 0; j < draft.cols(); ++j) {
    if (marginals[j].tie_share > kCoarse) draft.coarse.push_back(j);
  }
  if (draft.coarse.empty()) return;
  draft.readings = Matrix(draft.rows(), std::ssize(draft.coarse));
  for_each_column(draft.readings, team, [&](Index c) {
    std::copy_n(draft.values.column(draft.coarse[c]), draft.rows(), draft.readings.column(c));
  });
}

void measure_levels(Draft& draft, const Team& team) {
  if (draft.coarse.empty()) return;
  Matrix readings = std::exchange(draft.readings, {});
  draft.hermite = zeros(kTerms, draft.cols());
  for (Index j = 0; j < draft.cols(); ++j) draft.hermite(0, j) = 1;
  for_each_column(readings, team, [&](Index c) {
    const Index j = draft.coarse[c];
    double* column = readings.column(c);
    for (const Row k : draft.holes[j]) column[k] = HUGE_VAL;
    const Index n = std::remove(column, column + draft.rows(), HUGE_VAL) - column;
    if (standardize(column, n).second == 0) return;
    rank::Ranking ranking(n);
    ranking.sort(column);
    const std::vector<Step> steps = find_steps(ranking.values(), n);
    const auto terms = hermite_terms(steps);
    if (terms[0] * terms[0] < kLeastKept * most_kept(steps)) return;
    std::ranges::copy(terms, draft.hermite.column(j));
  });
  std::erase_if(draft.coarse, [&](Index j) { return draft.hermite(0, j) == 1; });
}

}  // namespace grank::prepare
