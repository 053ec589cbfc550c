#include "refine/refine.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "refine/debias.hpp"
#include "refine/prior.hpp"
#include "refine/screen.hpp"
#include "refine/strata.hpp"

namespace grank::refine {
namespace {

constexpr int kRounds = 3;
constexpr double kRoughTolerance = 1e-2;
constexpr double kTolerance = 1e-4;
/// The share of a link's previous shrinkage that it keeps, so that rivals do not take turns.
constexpr double kMemory = 0.3;
constexpr double kLeastProbability = 0.05;
/// Of the links that are more likely absent than not, a column keeps only its best.
constexpr Index kMostDoubtful = 32;
/// Over the rows, this is the least ridge: a prior SD of 1/2.
constexpr double kLeastPrecision = 4;
constexpr double kRequiredRidge = 1e-7;
/// The errors of the other links disturb a strong link more: its variance grows by this * value^2.
constexpr double kDisturbance = 5;

Network starting_network(const Start& start, double rows) {
  const Index d = std::ssize(start.sigma);
  std::vector<Link> links;
  for (Index j = 0; j < d; ++j) {
    for (const Index i : start.required[j]) {
      links.push_back({std::min(i, j), std::max(i, j), 0, kRequiredRidge, 1, 1, true});
    }
    for (const auto [i, value] : start.coef[j]) {
      links.push_back({std::min(i, j), std::max(i, j), 0, kLeastPrecision / rows, 1, 1});
    }
  }
  std::ranges::sort(links, {},
                    [](const Link& link) { return std::pair(link.ends(), !link.required); });
  const auto repeats = std::ranges::unique(links, {}, &Link::ends);
  links.erase(repeats.begin(), repeats.end());
  return {Links(std::move(links), d), start.sigma};
}

/// Sets each member's probability, and the ridge that shrinks it to its posterior mean.
void shrink(Links& candidates, const std::vector<Debiased>& debiased, const Stratum& stratum,
            Prior& prior, double rows, double memory, const Team& team) {
  const std::vector<Index>& members = stratum.members;
  std::vector<Measurement> measured;
  for (const Index e : members) {
    const double disturbance =
        1 + kDisturbance * std::min(0.25, candidates[e].value * candidates[e].value);
    measured.push_back({debiased[e].value, disturbance / (rows * debiased[e].information)});
  }
  const std::vector<Posterior> posteriors = prior.learn(measured, stratum.pairs, team);
  for (std::size_t m = 0; m < members.size(); ++m) {
    Link& link = candidates[members[m]];
    const double value = measured[m].value;
    const double kept = value == 0 ? 0 : std::min(posteriors[m].mean / value, 1.0);
    link.kept = std::max(std::lerp(kept, link.kept, memory), 1e-3);
    link.probability = std::lerp(posteriors[m].probability, link.probability, memory);
    link.ridge =
        std::max(debiased[members[m]].curvature * (1 / link.kept - 1), kLeastPrecision / rows);
  }
}

Links likely_links(const Links& candidates, Index d) {
  std::vector<double> bars(d, kLeastProbability), probabilities;
  for (Index j = 0; j < d; ++j) {
    probabilities.clear();
    for (const auto [i, e] : candidates.around(j)) {
      if (candidates[e].probability > bars[j]) probabilities.push_back(candidates[e].probability);
    }
    if (std::ssize(probabilities) <= kMostDoubtful) continue;
    std::ranges::nth_element(probabilities, probabilities.begin() + kMostDoubtful,
                             std::greater<>());
    bars[j] = std::min(probabilities[kMostDoubtful], 0.5);
  }
  std::vector<Link> links;
  for (const Link& link : candidates.all()) {
    if (link.probability > std::max(bars[link.a], bars[link.b])) links.push_back(link);
  }
  return {std::move(links), d};
}

}  // namespace

Fit refine(const Start& start, Moments correlations, double rows, const Team& team) {
  Network network = starting_network(start, rows);
  const Index d = network.nodes();
  // A sweep of the likelihood costs d^2 whatever the rows, so few rows afford fewer columns.
  const Index widest =
      std::clamp(static_cast<Index>(2 * rows), kWidestLikelihood / 2, kWidestLikelihood);
  auto model = d <= widest ? likelihood(*correlations.dense) : score_matching(correlations);
  const Screen screen(correlations, start.forbidden, team);
  std::vector<Prior> priors(kStrata, Prior(rows, d));
  const Team step = team.stage(1.0 / (3 * kRounds + 1));
  for (int round = 0; round < kRounds; ++round) {
    model->refit(network, kRoughTolerance, team);
    step.advance(1);
    Links candidates = screen.candidates(network, model->implied(), step);
    const auto debiased = debias(network, candidates, correlations, *model, step);
    const auto strata = stratify(network.links, candidates, start, team);
    for (int s = 0; s < kStrata; ++s) {
      if (s > 0) priors[s].lean_on(priors[s - 1]);
      shrink(candidates, debiased, strata[s], priors[s], rows, round == 0 ? 0 : kMemory, team);
    }
    network.links = likely_links(candidates, d);
  }
  model->refit(network, kTolerance, team);
  model->polish(network, kTolerance, team);
  step.advance(1);
  return {std::move(network), std::move(model)};
}

}  // namespace grank::refine
