#include "inference/common_factors.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gram/products.hpp"
#include "inference/low_rank.hpp"
#include "kernels/vectors.hpp"
#include "support/random.hpp"

namespace grank::inference {
namespace {

constexpr Index kMostFactors = 64;
constexpr int kPowerSteps = 20;
/// A shrunk component keeps this share of the others' mean variance. Too little does less harm
/// than too much.
constexpr double kLeftOver = 0.5;
/// The scores of independent columns leave a trace of up to 2 + sqrt(d / n). With clipping and
/// conditioning, sparse graphs stay below this in place of the 2.
constexpr double kUsualTrace = 1.6;
/// Factors seldom come alone, and many weak ones add up. After the first, this trace is enough.
constexpr double kFurtherTrace = 2.1;
/// A dominant component has this many times that trace, and the largest eigenvalue of noise.
constexpr double kDominant = 2;
/// With more columns than rows, the choice of neighbours hides the trace of weaker factors. After
/// the first, this multiple of the largest eigenvalue of noise is then enough.
constexpr double kHidden = 1.25;
constexpr Index kPilotNeighbours = 4;

Neighbourhoods most_correlated(const Matrix& correlations, Index count, const Team& team) {
  const Index d = correlations.cols();
  Neighbourhoods chosen(d);
  team.for_each(d, [&](Index j, int) {
    SparseVector evidence;
    for (Index i = 0; i < d; ++i) {
      if (i != j) evidence.push_back({i, std::abs(correlations(i, j))});
    }
    chosen[j] = strongest(std::move(evidence), count);
  });
  return chosen;
}

}  // namespace

CommonFactors::CommonFactors(Sample& sample, const Team& team) : sample_(sample) {
  const prepare::Table& table = sample.table;
  const Index d = table.cols();
  const Index most = std::min({kMostFactors, d / 4, static_cast<Index>(table.effective_rows / 4)});
  // Mixtures of the rows are a start that follows the signs and the order of the columns.
  Matrix weights(table.rows(), most);
  Random random(table.seed, Purpose::factors);
  for (Index k = 0; k < most; ++k) {
    std::generate_n(weights.column(k), table.rows(), [&] { return random.uniform(); });
  }
  directions_ = gram::cross_product(table.values, weights, team);
  for (int step = 0; step < kPowerSteps; ++step) {
    directions_ = gram::cross_product(sample.correlations, directions_, team);
    eigenvalues_ = orthonormalize(directions_);
  }
  // The rank fit is slow under a dominant factor, so a rough estimate looks for those first.
  const Index dominant = count_above_noise(kDominant);
  if (dominant == 0) return;
  const Index neighbours = std::min(kPilotNeighbours, static_cast<Index>(table.effective_rows / 4));
  const auto pilot = [&] {
    return partial_correlations(sample, most_correlated(sample.correlations, neighbours, team),
                                team);
  };
  const double trace = (aspect(0) > 1 ? 1 : kDominant) * kFurtherTrace;
  bool found = shrink_above(trace, dominant, pilot(), team);
  for (int pass = 1; found && pass < kMostPasses; ++pass) found = shrink(pilot(), team);
}

/// sqrt(d / n), without the first k components.
double CommonFactors::aspect(Index k) const {
  return std::sqrt(static_cast<double>(directions_.rows() - k) /
                   (sample_.table.effective_rows - static_cast<double>(k)));
}

/// Noise has eigenvalues up to (1 + aspect)^2 times their mean (Marchenko and Pastur).
Index CommonFactors::count_above_noise(double multiple) const {
  const Index d = directions_.rows();
  auto rest = static_cast<double>(d);
  for (Index k = 0; k < directions_.cols(); ++k) {
    const double edge = std::pow(1 + aspect(k), 2) * rest / static_cast<double>(d - k);
    rest -= eigenvalues_[k];
    if (eigenvalues_[k] <= multiple * edge || rest < 1e-9) return k;
  }
  return directions_.cols();
}

bool CommonFactors::shrink(const std::vector<Partial>& partials, const Team& team) {
  const double trace = count() > 0 && aspect(0) <= 1 ? kFurtherTrace : kUsualTrace + aspect(0);
  return shrink_above(trace, count_above_noise(1), partials, team);
}

bool CommonFactors::shrink_above(double trace, Index candidates,
                                 const std::vector<Partial>& partials, const Team& team) {
  const std::vector<double> seen = traces(partials, directions_, team);
  const std::size_t before = shrunk_.size();
  for (Index k = 0; k < candidates; ++k) {
    if (seen[k] > trace) shrunk_.insert(k);
  }
  return apply(before, team);
}

void CommonFactors::shrink_at_least(Index wanted, const Team& team) {
  const std::size_t before = shrunk_.size();
  for (Index k = 0; count() < wanted && k < count_above_noise(1); ++k) shrunk_.insert(k);
  apply(before, team);
}

/// Brings the sample up to date, if more components are listed than `before`.
bool CommonFactors::apply(std::size_t before, const Team& team) {
  if (shrunk_.size() == before) return false;
  if (before == 0) {
    for (Index k = 0; aspect(0) > 1 && k < count_above_noise(kHidden); ++k) shrunk_.insert(k);
    values_ = std::move(sample_.table.values);
    correlations_ = std::move(sample_.correlations);
  }
  rebuild_sample(team);
  return true;
}

void CommonFactors::rebuild_sample(const Team& team) {
  const Index n = values_.rows(), d = values_.cols();
  double rest = static_cast<double>(d);
  for (const Index k : shrunk_) rest -= eigenvalues_[k];
  const double target = kLeftOver * rest / static_cast<double>(d - count());
  Matrix components = zeros(n, directions_.cols());
  kernels::dense().add_product(gram::block(values_), gram::block(directions_), 1,
                               gram::writable(components));
  Matrix& values = sample_.table.values = Matrix(n, d);
  scales_.resize(d);
  team.for_each(d, [&](Index j, int) {
    std::vector<const double*> columns;
    std::vector<double> weights;
    for (const Index k : shrunk_) {
      columns.push_back(components.column(k));
      weights.push_back((1 - std::sqrt(target / eigenvalues_[k])) * directions_(j, k));
    }
    kernels::vectors().subtract(values_.column(j), columns.data(), weights.data(), count(), n,
                                values.column(j));
    scales_[j] = prepare::standardize(values.column(j), n).second;
  });
  sample_.correlations = gram::second_moments(gram::block(values), team);
}

/// Variance along v reaches the residuals along Omega v. This is Omega V for the shrunk components,
/// scaled as the partial correlations are; or V itself, so scaled, without the links.
Matrix CommonFactors::loadings(const std::vector<double>& sigma,
                               const std::vector<refine::Link>& links) const {
  Matrix basis(values_.cols(), count());
  for (Index m = 0; const Index k : shrunk_) {
    const auto scaled = [&](Index j) { return directions_(j, k) / (sigma[j] * scales_[j]); };
    double* column = basis.column(m++);
    for (Index j = 0; j < basis.rows(); ++j) column[j] = scaled(j);
    for (const refine::Link& link : links) {
      column[link.a] -= link.value * scaled(link.b);
      column[link.b] -= link.value * scaled(link.a);
    }
  }
  return basis;
}

/// Factors with the variances F take Omega V (V' Omega V + 1 / F)^-1 V' Omega from the precision
/// matrix (Woodbury). Returns what that leaves of its diagonal.
std::vector<double> CommonFactors::put_back(std::vector<Partial>& partials,
                                            const refine::Network& network,
                                            const Team& team) const {
  const Matrix basis = loadings(network.sigma, network.links.all());
  Matrix inner = gram::cross_product(loadings(network.sigma, {}), basis, team);
  for (Index m = 0; const Index k : shrunk_) {
    inner(m, m) += 1 / std::max(eigenvalues_[k] - 1 / inner(m, m), 1e-6 * eigenvalues_[k]);
    ++m;
  }
  Matrix core(inner.rows(), inner.cols());
  kernels::dense().invert(gram::block(inner), gram::writable(core));
  std::vector<double> diagonal = add_pattern(partials, basis, core, 1, team);
  for (double& entry : diagonal) entry = std::clamp(1 - entry, 0.1, 1.0);
  return diagonal;
}

void CommonFactors::finish(std::vector<Partial>& partials, const refine::Network& network,
                           const Team& team) {
  if (shrunk_.empty()) return;
  // A component cannot be shrunk to just the variance that the sparse graph gives it.
  clear_pattern(partials, loadings(network.sigma, network.links.all()), team);
  const std::vector<double> diagonal = put_back(partials, network, team);
  // Each factor costs a row, as a covariate does.
  const double rows_left = 1 - static_cast<double>(count()) / sample_.table.effective_rows;
  for (Index a = 0, d = network.nodes(); a < d; ++a) {
    for (Index b = a + 1; b < d; ++b) {
      auto& [value, freedom] = partials[pair_place(a, b, d)];
      const double product = diagonal[a] * diagonal[b];
      value = std::clamp(value / std::sqrt(product), -kLargestPartial, kLargestPartial);
      freedom *= rows_left * product;
    }
  }
  sample_.table.values = std::move(values_);
  sample_.correlations = std::move(correlations_);
  sample_.table.notes.push_back(
      text("Factors: the columns share more than a sparse graph explains, so the tests allow for ",
           counted(count(), "principal component"), "."));
}

}  // namespace grank::inference
