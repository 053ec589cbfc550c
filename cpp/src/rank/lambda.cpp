// All columns share the draws, each of which keeps its two largest gradients so that a column can
// leave itself out. A shuffle of the scores serves several draws as its cyclic shifts: each is a
// uniform permutation, on shuffled rows they are all but uncorrelated, and they need no memory.
#include "rank/lambda.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "rank/ranking.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace grank::rank {
namespace {

constexpr Index kMostDraws = 10'000'000;

struct Draw {
  double largest[2];
  Index column;  // Where the largest is.
};

Index default_draws(const Design& design) {
  const Index affordable = 60'000'000 / ((design.rows() + 16) * design.cols());
  return std::clamp<Index>(affordable, 512, 10'000);
}

std::vector<Draw> make_draws(const Design& design, const std::vector<double>& factors, Index count,
                             std::uint64_t seed, const Team& team) {
  const Index n = design.rows();
  const Index shifts = 8 * std::clamp<Index>(n / 48, 1, 8);
  std::vector<Draw> draws(count);
  const auto work = [&](Index first, Index last) {
    Buffer<float> scores(n + shifts);
    Matrix gradients(design.cols(), shifts);
    const double step = score_step(n);
    for (Index shuffle = first; shuffle < last; ++shuffle) {
      for (Index p = 0; p < n; ++p) scores[p] = static_cast<float>(score(p, n, step));
      Random(seed, Purpose::lambda, shuffle).shuffle(scores.data(), n);
      for (Index p = 0; p < shifts; ++p) scores[n + p] = scores[p];
      const Index used = std::min(shifts, count - shuffle * shifts);
      design.multiply({scores.data(), used, 1, 1}, gradients);
      for (Index v = 0; v < used; ++v) {
        Draw& draw = draws[shuffle * shifts + v];
        draw.column = kernels::panels().largest_two(gradients.column(v), factors.data(),
                                                    design.cols(), draw.largest);
      }
      team.advance(static_cast<double>(used) / static_cast<double>(count));
    }
  };
  team.for_ranges((count + shifts - 1) / shifts, n * design.cols() * shifts / 64 + n, work);
  return draws;
}

/// For each column, the value at `place` (from the top) once the column is left out. Only the
/// draws that it leads change, so only they and as many draws below `place` need a look.
std::vector<double> quantiles_without_each(const std::vector<Draw>& draws, Index cols,
                                           Index place) {
  const Index count = std::ssize(draws);
  std::vector<double> keys;
  keys.reserve(count);
  for (const Draw& draw : draws) keys.push_back(-draw.largest[0]);
  Ranking descending(count);
  descending.sort(keys.data());
  const auto at = [&](Index p) -> const Draw& { return draws[descending.order()[p]]; };

  std::vector<std::vector<double>> demoted(cols);
  for (Index p = 0; p < place; ++p) demoted[at(p).column].push_back(at(p).largest[1]);
  std::vector<double> quantiles(cols);
  for (Index j = 0; j < cols; ++j) {
    std::vector<double>& rivals = demoted[j];
    const Index wanted = std::ssize(rivals);
    for (Index p = place, kept = 0; p < count && kept <= wanted; ++p) {
      rivals.push_back(at(p).largest[at(p).column == j ? 1 : 0]);
      kept += static_cast<Index>(at(p).column != j);
    }
    std::nth_element(rivals.begin(), rivals.begin() + wanted, rivals.end(), std::greater<>());
    quantiles[j] = rivals[wanted];
  }
  return quantiles;
}

}  // namespace

void check(const RankLasso& rule) {
  if (!(rule.alpha > 0 && rule.alpha < 1)) {
    throw InputError(text("alpha must be between 0 and 1, not ", rule.alpha));
  }
  if (!(rule.c > 0 && std::isfinite(rule.c))) {
    throw InputError(text("c must be positive and finite, not ", rule.c));
  }
  if (rule.draws && (*rule.draws < 1 || *rule.draws > kMostDraws)) {
    throw InputError(text("draws must be from 1 to ", kMostDraws, ", not ", *rule.draws));
  }
}

std::vector<double> simulate_lambda(const Design& design, const std::vector<double>& factors,
                                    const RankLasso& rule, std::uint64_t seed, const Team& team) {
  check(rule);
  // A quantile needs some draws beyond it.
  const auto enough = static_cast<Index>(std::min<double>(20 / rule.alpha, 100'000));
  const Index count = rule.draws.value_or(std::max(default_draws(design), enough));
  const auto place =
      std::min(count - 1, static_cast<Index>(rule.alpha * static_cast<double>(count)));
  auto lambdas =
      quantiles_without_each(make_draws(design, factors, count, seed, team), design.cols(), place);
  for (double& lambda : lambdas) lambda *= rule.c;
  return lambdas;
}

}  // namespace grank::rank
