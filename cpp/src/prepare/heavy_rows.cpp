#include "prepare/heavy_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gram/products.hpp"
#include "kernels/vectors.hpp"

namespace grank::prepare {
namespace {

/// A squared coefficient of variation of the sizes below this adds under 4% to a gradient's
/// variance.
constexpr double kHarmless = 0.015;
/// The size of a value says little where a column has only a few.
constexpr double kFewLevels = 0.15;
constexpr double kSkewed = 0.25;
constexpr double kDegreesOfFreedom = 3;

/// A centre, and a quadratic form around it.
struct Shape {
  std::vector<double> centre, inverse_variance;
  Matrix precision;  ///< Where empty, the form is diagonal.
};

std::vector<double> distances(const Matrix& values, const Shape& shape, const Team& team) {
  const Index d = values.cols();
  std::vector<double> squares(values.rows());
  for_each_strip(values, team, [&](Index first, Index count) {
    double* __restrict out = &squares[first];
    if (shape.precision.cols() == 0) {
      for (Index j = 0; j < d; ++j) {
        const double* __restrict z = values.column(j) + first;
        const double centre = shape.centre[j], weight = shape.inverse_variance[j];
        for (Index k = 0; k < count; ++k) out[k] += (z[k] - centre) * (z[k] - centre) * weight;
      }
      return;
    }
    Matrix centred(count, d), mapped = zeros(count, d);
    for (Index j = 0; j < d; ++j) {
      for (Index k = 0; k < count; ++k) centred(k, j) = values(first + k, j) - shape.centre[j];
    }
    kernels::dense().add_product(gram::block(centred), gram::block(shape.precision), 1,
                                 gram::writable(mapped));
    for (Index j = 0; j < d; ++j) {
      for (Index k = 0; k < count; ++k) out[k] += centred(k, j) * mapped(k, j);
    }
  });
  return squares;
}

/// The root of each row's weight under a multivariate t, with the median row at distance 1.
std::vector<double> root_weights(const Matrix& values, const Shape& shape, const Team& team) {
  std::vector<double> roots = distances(values, shape, team), sorted = roots;
  const auto middle = sorted.begin() + values.rows() / 2;
  std::ranges::nth_element(sorted, middle);
  const double floor =
      std::max(*middle, 1e-12) * kDegreesOfFreedom / static_cast<double>(values.cols());
  for (double& root : roots) root = 1 / std::sqrt(floor + root);
  return roots;
}

/// Writes roots * (column - its weighted mean), standardised, to `out`, which may be `values`.
Units weigh(const Matrix& values, const std::vector<double>& roots, Matrix& out, const Team& team) {
  const Index n = values.rows();
  std::vector<double> weights(n);
  Units units{std::vector<double>(values.cols()), std::vector<double>(values.cols())};
  for (Index k = 0; k < n; ++k) weights[k] = roots[k] * roots[k];
  const double total = kernels::dot(roots.data(), roots.data(), n);
  for_each_column(values, team, [&](Index j) {
    const double mean = units.location[j] =
        kernels::dot(values.column(j), weights.data(), n) / total;
    const double* from = values.column(j);
    double* to = out.column(j);
    for (Index k = 0; k < n; ++k) to[k] = roots[k] * (from[k] - mean);
    units.scale[j] = standardize(to, n).second;
  });
  return units;
}

/// A diagonal form biases each coefficient by about 1 / d, which shows only where n > d^2.
Shape fit_shape(const Draft& draft, const Team& team) {
  const Index n = draft.rows(), d = draft.cols();
  const bool full = n >= d * std::max<Index>(d, 10);
  const Matrix sample = draft.sample(std::max<Index>(full ? 30 * d : 1024, 200'000 / d), team);
  const Index m = sample.rows();
  Matrix weighted(m, d);
  Shape shape{std::vector<double>(d, 0), std::vector<double>(d, 1), {}};
  for (int round = 0; round < (full ? 5 : 3); ++round) {
    const std::vector<double> roots = root_weights(sample, shape, team);
    const Units units = weigh(sample, roots, weighted, team);
    for (Index j = 0; j < d; ++j) {
      shape.centre[j] = units.location[j];
      shape.inverse_variance[j] = units.scale[j] > 0 ? 1 / (units.scale[j] * units.scale[j]) : 0;
    }
    if (!full || round == 0) continue;
    Matrix factor = gram::second_moments(gram::block(weighted), team);
    shape.precision = zeros(d, d);
    for (Index j = 0; j < d; ++j) {
      factor(j, j) += 1e-6;
      shape.precision(j, j) = std::sqrt(shape.inverse_variance[j]);
    }
    kernels::dense().cholesky(gram::writable(factor));
    kernels::dense().cholesky_solve(gram::block(factor), gram::writable(shape.precision));
    for (Index j = 0; j < d; ++j) {
      for (Index i = 0; i < d; ++i) shape.precision(i, j) *= std::sqrt(shape.inverse_variance[i]);
    }
  }
  return shape;
}

}  // namespace

/// With a = |z| / mean |z|, the mean covariance of a over pairs of columns is the squared
/// coefficient of variation of the rows' sizes. Gaussian columns give at most 0.571 rho^2.
bool rows_are_heavy(const Draft& draft, const std::vector<Marginal>& marginals, const Team& team) {
  const auto n = static_cast<double>(draft.rows());
  // Dividing skewed columns by one size would correlate them, so they are no evidence.
  const double most_skew = kSkewed + 1 / std::sqrt(n);
  std::vector<Index> columns;
  for (Index j = 0; j < draft.cols(); ++j) {
    if (marginals[j].tie_share < kFewLevels && std::abs(marginals[j].skew) < most_skew)
      columns.push_back(j);
  }
  const auto d = static_cast<double>(columns.size());
  if (d < 2 || 2 * std::ssize(columns) < draft.cols()) return false;
  std::vector<double> factors(draft.cols()), sizes(draft.rows());
  for_each_column(draft.values, team, [&](Index j) {
    factors[j] =
        n / kernels::vectors().moments(draft.values.column(j), draft.rows(), 0, 1).absolutes;
  });
  for_each_strip(draft.values, team, [&](Index first, Index count) {
    double* __restrict out = &sizes[first];
    for (const Index j : columns) {
      const double* __restrict z = draft.values.column(j) + first;
      const double factor = factors[j] / d;
      for (Index k = 0; k < count; ++k) out[k] += factor * std::abs(z[k]);
    }
  });
  double own = 0;  // What the columns' own variances add to that of the sizes.
  for (const Index j : columns) own += (factors[j] * factors[j] - 1) / (d * d);
  const double variance = kernels::vectors().moments(sizes.data(), draft.rows(), 1, 1).squares / n;
  const double shared = (variance - own) * d / (d - 1);
  const auto exceeds = [&](double gaussian) {
    return shared > gaussian + kHarmless + 5 * (gaussian + own) / std::sqrt(n - 4);
  };
  return exceeds(0) && exceeds(0.571 * mean_squared_correlation(draft, team));
}

void even_out_rows(Draft& draft, const Team& team) {
  std::vector<double> roots = root_weights(draft.values, fit_shape(draft, team), team);
  weigh(draft.values, roots, draft.values, team);
  const double least = std::ranges::min(roots);
  const auto middle = roots.begin() + draft.rows() / 2;
  std::ranges::nth_element(roots, middle);
  draft.notes.push_back(text("Outliers: the rows vary in size, up to ", *middle / least,
                             " times the median, so each was divided by its own."));
}

}  // namespace grank::prepare
