#include "refine/screen.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace grank::refine {
namespace {

constexpr Index kPicks = 24;
constexpr Index kBatch = 96;

/// The positions of the kPicks largest absolute values, other than zeros.
std::vector<Index> largest(const double* values, Index count) {
  std::vector<std::pair<double, Index>> best;
  double bar = 0;
  const auto trim = [&] {
    if (std::ssize(best) <= kPicks) return;
    std::ranges::nth_element(best, best.begin() + kPicks, std::greater<>());
    bar = best[kPicks].first;
    best.resize(kPicks);
  };
  for (Index i = 0; i < count; ++i) {
    if (std::abs(values[i]) <= bar) continue;
    best.emplace_back(std::abs(values[i]), i);
    if (std::ssize(best) == 3 * kPicks) trim();
  }
  trim();
  std::vector<Index> positions;
  // Equal values at the bar all go, so that the order of the columns does not choose among them.
  for (const auto& [size, i] : best) {
    if (size > bar * (1 + 1e-9)) positions.push_back(i);
  }
  return positions;
}

/// out = base - columns * coef.
void subtract(const double* base, const Matrix& columns, const SparseVector& coef, double* out) {
  std::vector<const double*> used;
  std::vector<double> weights;
  for (const auto [i, value] : coef) {
    used.push_back(columns.column(i));
    weights.push_back(value);
  }
  kernels::vectors().subtract(base, used.data(), weights.data(), std::ssize(coef), columns.rows(),
                              out);
}

/// The links with the picks added, in order.
Links joined(const Links& links, const std::vector<std::vector<Index>>& picks) {
  const Index d = std::ssize(picks);
  std::vector<std::vector<Neighbour>> later(d);
  for (Index j = 0; j < d; ++j) {
    for (const Index i : picks[j]) later[std::min(i, j)].push_back({std::max(i, j), -1});
  }
  for (Index e = 0; e < links.size(); ++e) later[links[e].a].push_back({links[e].b, e});
  std::vector<Link> all;
  for (Index a = 0; a < d; ++a) {
    std::ranges::sort(later[a], {}, &Neighbour::node);
    for (const auto [b, e] : later[a]) {
      if (!all.empty() && all.back().ends() == std::pair(a, b)) continue;
      all.push_back(e < 0 ? Link{a, b} : links[e]);
    }
  }
  return {std::move(all), d};
}

}  // namespace

Screen::Screen(Moments correlations, const std::vector<std::vector<Index>>& closed,
               const Team& team)
    : correlations_(correlations), closed_(closed) {
  if (correlations.dense == nullptr) design_.emplace(*correlations.table, 0, team);
}

Links Screen::candidates(const Network& network, Moments implied, const Team& team) const {
  const Index d = network.nodes();
  std::vector<std::vector<Index>> picks(d);
  team.for_ranges((d + kBatch - 1) / kBatch, kBatch * d, [&](Index first, Index last) {
    for (Index start = first * kBatch; start < std::min(d, last * kBatch); start += kBatch) {
      Matrix batch(d, std::min(kBatch, d - start));
      covariances(network, implied, start, batch);
      for (Index j = start; j < start + batch.cols(); ++j) {
        double* column = batch.column(j - start);
        column[j] = 0;
        for (const Index i : closed_[j]) column[i] = 0;
        for (const auto [i, e] : network.links.around(j)) column[i] = 0;
        picks[j] = largest(column, d);
      }
      team.advance(static_cast<double>(batch.cols()) / static_cast<double>(d));
    }
  });
  return joined(network.links, picks);
}

void Screen::covariances(const Network& network, Moments implied, Index first, Matrix& out) const {
  if (!design_) {
    for (Index j = first; j < first + out.cols(); ++j) {
      subtract(correlations_.dense->column(j), *implied.dense, network.regression(j),
               out.column(j - first));
    }
    return;
  }
  const Matrix& table = *correlations_.table;
  const Index n = table.rows();
  Buffer<double> residual(n);
  Buffer<float> residuals(n * out.cols());
  for (Index j = first; j < first + out.cols(); ++j) {
    subtract(table.column(j), table, network.regression(j), residual.data());
    std::copy_n(residual.data(), n, residuals.data() + (j - first) * n);
  }
  design_->multiply({residuals.data(), out.cols(), n, 1}, out);
}

}  // namespace grank::refine
