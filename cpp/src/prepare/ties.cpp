#include "prepare/ties.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.hpp"
#include "prepare/noise.hpp"
#include "prepare/profile.hpp"

namespace grank::prepare {

namespace {

/// The part of the rank scores that follows the noise adds next to nothing to a gradient, as far
/// as the noise is orthogonal to the columns. The penalty need not cover it.
void measure_relief(Draft& draft, const std::vector<Index>& tied, const Team& team) {
  constexpr double kCaution = 0.75;  // Gradients of tied columns have longer tails.
  const Index n = draft.rows(), m = std::min<Index>(n, 2048);
  const std::vector<double>& noise = draft.tie_noise;
  std::vector<double> products(draft.cols());
  for_each_column(draft.values, team, [&](Index j) {
    products[j] = kernels::dot(draft.values.column(j), noise.data(), n);
  });
  const double by_chance = static_cast<double>(n * draft.cols()) / 12;
  const double balance =
      std::max(0.0, 1 - kernels::dot(products.data(), products.data(), draft.cols()) / by_chance);
  draft.tie_relief.assign(draft.cols(), 1);
  team.for_ranges(std::ssize(tied), 4 * m, [&](Index first, Index last) {
    rank::Ranking ranking(m);
    std::vector<double> response(m), part(m), scores(m);
    for (Index k = 0; k < m; ++k) part[k] = noise[draft.order[k]];
    for (Index t = first; t < last; ++t) {
      const Index j = tied[t];
      for (Index k = 0; k < m; ++k)
        response[k] = draft.values(draft.order[k], j) + draft.tie_widths[j] * part[k];
      ranking.sort(response.data());
      ranking.write_scores(scores.data());
      const double product = kernels::dot(scores.data(), part.data(), m);
      const double share = product * product / kernels::dot(scores.data(), scores.data(), m) /
                           kernels::dot(part.data(), part.data(), m);
      draft.tie_relief[j] = std::sqrt(1 - kCaution * balance * share);
    }
  });
}

}  // namespace

void spread_ties(Draft& draft, const std::vector<Marginal>& marginals, Safeguard mode,
                 const Team& team) {
  // The kink adds about the tie share to a penalty of about 3 / sqrt(n).
  const auto n = static_cast<double>(draft.rows());
  const double harmless = mode == Safeguard::on ? 0 : std::max({0.3 / std::sqrt(n), 3 / n, 1e-3});
  std::vector<double> widths(draft.cols());
  std::vector<Index> tied;
  for (Index j = 0; j < draft.cols(); ++j) {
    if (marginals[j].tie_share <= harmless) continue;
    tied.push_back(j);
    // Many zeros have close neighbours. They get the room that their share of a Gaussian takes.
    const double width = std::clamp(marginals[j].tie_step / draft.units.scale[j],
                                    2.5 * marginals[j].tie_mass, 4.5 * marginals[j].tie_mass);
    widths[j] = width * orientation(draft.values.column(j), draft.order);
  }
  if (tied.empty()) return;
  draft.tie_noise = balanced_noise(draft, Purpose::ties, team);
  draft.tie_widths = std::move(widths);
  measure_relief(draft, tied, team);
  draft.notes.push_back(text("Ties: spread the equal values of ", draft.names.phrase(tied),
                             " at random where ", tied.size() == 1 ? "it is" : "each is",
                             " the response."));
}

}  // namespace grank::prepare
