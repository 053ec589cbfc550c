#include "refine/debias.hpp"

#include <algorithm>

#include "gram/products.hpp"

namespace grank::refine {
namespace {

/// A candidate, as the regression of one of its ends sees it. Both are in units of the sigmas.
struct Side {
  double leftover;    ///< The variance of the other end that the remaining neighbours leave.
  double covariance;  ///< Of the other end and the residual.
};

void measure_sides(const Network& network, const Links& candidates, Moments correlations,
                   Moments implied, Index j, std::vector<Side>& sides) {
  const std::vector<double>& sigma = network.sigma;
  const std::vector<Neighbour>&active = network.links.around(j), &asked = candidates.around(j);
  const SparseVector coef = network.regression(j);
  const Index size = std::ssize(active), count = std::ssize(asked);
  const auto ridge = [&](Neighbour k) {
    return network.links[k.link].ridge * sigma[k.node] * sigma[k.node];
  };
  Matrix factor = implied.among(active), sides_given(size, count), solved(size, count);
  for (Index k = 0; k < size; ++k) factor(k, k) += ridge(active[k]);
  // A neighbour asks for its own column of the inverse; any other, for its regression.
  std::vector<Index> places(count, -1);
  for (Index c = 0, next = 0; c < count; ++c) {
    if (next < size && active[next].node == asked[c].node) places[c] = next++;
    for (Index k = 0; k < size; ++k) {
      solved(k, c) = sides_given(k, c) = places[c] >= 0 ? static_cast<double>(k == places[c])
                                                        : implied(asked[c].node, active[k].node);
    }
  }
  if (size > 0) {
    if (!kernels::dense().cholesky(gram::writable(factor))) {
      throw SolverError("de-biasing met columns that are too close to collinear");
    }
    kernels::dense().cholesky_solve(gram::block(factor), gram::writable(solved));
  }
  for (Index c = 0; c < count; ++c) {
    const auto [i, e] = asked[c];
    double leftover = 1, covariance = 0;
    if (const Index place = places[c]; place >= 0) {
      leftover = 1 / solved(place, c) - ridge(active[place]);
      covariance = ridge(active[place]) * coef[place].value;
    } else {
      covariance = correlations(i, j);
      for (Index k = 0; k < size; ++k) {
        leftover -= sides_given(k, c) * solved(k, c);
        covariance -= sides_given(k, c) * coef[k].value;
      }
    }
    sides[2 * e + static_cast<Index>(i < j)] = {std::max(leftover / (sigma[i] * sigma[i]), 1e-6),
                                                covariance / (sigma[i] * sigma[j])};
  }
}

}  // namespace

std::vector<Debiased> debias(const Network& network, const Links& candidates, Moments correlations,
                             const Model& model, const Team& team) {
  const Index d = network.nodes(), degree = 1 + 2 * network.links.size() / d;
  const Index entry_cost = correlations.dense != nullptr ? degree : correlations.table->rows();
  std::vector<Side> sides(2 * candidates.size());
  team.for_ranges(d, 40 * degree * entry_cost, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      measure_sides(network, candidates, correlations, model.implied(), j, sides);
    }
    team.advance(static_cast<double>(last - first) / static_cast<double>(d));
  });
  std::vector<Debiased> debiased;
  debiased.reserve(candidates.size());
  for (Index e = 0; e < candidates.size(); ++e) {
    const Side a = sides[2 * e], b = sides[2 * e + 1];
    const double value = candidates[e].value;
    const double curvature = model.curvature(value, a.leftover, b.leftover);
    const double step = (a.covariance + b.covariance) / (2 * curvature);
    debiased.push_back(
        {std::clamp(value + step, -1.0, 1.0), information(a.leftover, b.leftover), curvature});
  }
  return debiased;
}

std::vector<Debiased> debias_all(const Network& network, Moments correlations, const Model& model,
                                 const Team& team) {
  const Index d = network.nodes();
  std::vector<Link> pairs;
  pairs.reserve(d * (d - 1) / 2);
  for (Index a = 0, next = 0; a < d; ++a) {
    team.throw_if_cancelled();
    for (Index b = a + 1; b < d; ++b) {
      const bool linked =
          next < network.links.size() && network.links[next].ends() == std::pair(a, b);
      pairs.push_back(linked ? network.links[next++] : Link{a, b});
    }
  }
  return debias(network, Links(std::move(pairs), d), correlations, model, team);
}

}  // namespace grank::refine
