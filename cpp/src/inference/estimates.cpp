#include "inference/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "graph/refined.hpp"
#include "inference/common_factors.hpp"
#include "refine/debias.hpp"

namespace grank::inference {
namespace {

/// With this many rows a column, conditioning on all columns widens an interval by at most 5%.
constexpr double kAmpleRows = 10;
constexpr double kLeastProbability = 0.5;
/// The longest step from the cautious value to the trusting one, as a share of the way.
constexpr double kTrust = 0.7;

/// Sparse graphs give up to this. Many weak edges give far more, and the trust then falls.
constexpr double kUsualDisagreement = 3;

struct Estimates {
  std::vector<Partial> partials;
  refine::Network network;
};

bool has_ample_rows(const Sample& sample) {
  return sample.table.effective_rows >= kAmpleRows * static_cast<double>(sample.table.cols());
}

refine::Fit refined_fit(const Sample& sample, const Team& team) {
  const graph::Constraints none({}, sample.table.cols(), sample.table.names);
  return graph::refine_rank_fit({sample.table, none}, {&sample.correlations}, team).fit;
}

/// The likely neighbours in any of the networks. A pair keeps half of the degrees of freedom.
Neighbourhoods neighbourhoods(const std::vector<const refine::Network*>& networks, double rows) {
  std::vector<std::map<Index, double>> evidence(networks[0]->nodes());
  for (const refine::Network* network : networks) {
    for (const refine::Link& link : network->links.all()) {
      if (link.probability < kLeastProbability) continue;
      evidence[link.a][link.b] += std::abs(link.value);
      evidence[link.b][link.a] += std::abs(link.value);
    }
  }
  Neighbourhoods chosen;
  for (const auto& column : evidence) {
    SparseVector weights;
    for (const auto& [i, weight] : column) weights.push_back({i, weight});
    chosen.push_back(strongest(std::move(weights), static_cast<Index>(rows / 4)));
  }
  return chosen;
}

/// The variance of the trusting value over that of the cautious one.
double variance_ratio(Partial cautious, const refine::Debiased& trusting) {
  const double unexplained = 1 - cautious.value * cautious.value;
  return std::min(1 / (trusting.information * unexplained * unexplained), 1.0);
}

/// On the links, the squared differences of the two values over what chance gives.
double disagreement(const refine::Network& network, const std::vector<Partial>& cautious,
                    const std::vector<refine::Debiased>& trusting) {
  double seen = 1, expected = 1;
  for (const refine::Link& link : network.links.all()) {
    const Index p = pair_place(link.a, link.b, network.nodes());
    const double gap =
        (trusting[p].value - cautious[p].value) / (1 - cautious[p].value * cautious[p].value);
    seen += link.probability * cautious[p].freedom * gap * gap;
    expected += link.probability * (1 - variance_ratio(cautious[p], trusting[p]));
  }
  return seen / expected;
}

/// The de-biased value trusts the zeros of the graph, so it varies less, but each missed edge
/// biases it. A step part of the way towards it saves variance in proportion, and adds squared bias
/// only at second order. The step shortens as the value leans more on the graph.
Partial blend(Partial cautious, const refine::Debiased& trusting, double trust) {
  const double ratio = variance_ratio(cautious, trusting);
  if (ratio == 1) return cautious;
  const double step = trust * ratio;
  return {std::lerp(cautious.value, trusting.value, step),
          cautious.freedom / (1 - step * (2 - step) * (1 - ratio))};
}

Estimates estimate_sparsely(const Sample& sample, const Team& team) {
  const auto [network, model] = refined_fit(sample, team.stage(0.3));
  const auto trusting =
      refine::debias_all(network, {&sample.correlations}, *model, team.stage(0.2));
  auto partials = partial_correlations(
      sample, neighbourhoods({&network}, sample.table.effective_rows), team.stage(0.5));
  const double trust =
      kTrust / std::max(disagreement(network, partials, trusting) / kUsualDisagreement, 1.0);
  for (std::size_t p = 0; p < partials.size(); ++p) {
    partials[p] = blend(partials[p], trusting[p], trust);
  }
  return {std::move(partials), network};
}

std::array<Estimates, 2> estimate_sparsely_alike(const Sample& one, const Sample& two,
                                                 const Team& team) {
  const refine::Network first = refined_fit(one, team.stage(0.2)).network;
  const refine::Network second = refined_fit(two, team.stage(0.2)).network;
  const Neighbourhoods given = neighbourhoods(
      {&first, &second}, std::min(one.table.effective_rows, two.table.effective_rows));
  return {Estimates{partial_correlations(one, given, team.stage(0.3)), first},
          Estimates{partial_correlations(two, given, team.stage(0.3)), second}};
}

/// Repeats `estimate`, which gives an entry for each sample, until no common factor shows in it.
template <std::size_t N, class Estimate>
std::array<std::vector<Partial>, N> allow_for_factors(std::array<CommonFactors, N> factors,
                                                      const Estimate& estimate, const Team& team) {
  // Biases cancel only between samples that are treated alike, and a small one shows fewer factors.
  const auto estimate_alike = [&](double share) {
    const Index most = std::max(factors.front().count(), factors.back().count());
    for (CommonFactors& own : factors) own.shrink_at_least(most, team);
    return estimate(team.stage(share));
  };
  std::array<Estimates, N> estimates = estimate_alike(0.7);
  for (int pass = 1; pass < kMostPasses; ++pass) {
    bool shrunk = false;
    for (std::size_t s = 0; s < N; ++s) shrunk |= factors[s].shrink(estimates[s].partials, team);
    if (!shrunk) break;
    estimates = estimate_alike(0.3 / (kMostPasses - 1));
  }
  std::array<std::vector<Partial>, N> partials;
  for (std::size_t s = 0; s < N; ++s) {
    partials[s] = std::move(estimates[s].partials);
    factors[s].finish(partials[s], estimates[s].network, team);
  }
  return partials;
}

}  // namespace

std::vector<Partial> estimate_pairs(Sample& sample, const Team& team) {
  if (has_ample_rows(sample)) return partial_correlations(sample, {}, team);
  const auto estimate = [&](const Team& pass) {
    return std::array{estimate_sparsely(sample, pass)};
  };
  return std::move(
      allow_for_factors(std::array{CommonFactors(sample, team.stage(0))}, estimate, team)[0]);
}

std::array<std::vector<Partial>, 2> estimate_pairs_alike(Sample& one, Sample& two,
                                                         const Team& team) {
  if (has_ample_rows(one) && has_ample_rows(two)) {
    return {partial_correlations(one, {}, team.stage(0.5)),
            partial_correlations(two, {}, team.stage(0.5))};
  }
  const auto estimate = [&](const Team& pass) { return estimate_sparsely_alike(one, two, pass); };
  return allow_for_factors(
      std::array{CommonFactors(one, team.stage(0)), CommonFactors(two, team.stage(0))}, estimate,
      team);
}

}  // namespace grank::inference
