#include "prepare/draft.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.hpp"
#include "prepare/row_order.hpp"

namespace grank::prepare {

bool Draft::has_holes() const {
  return std::ranges::any_of(holes, [](const auto& rows) { return !rows.empty(); });
}

void Draft::drop_rows(const std::vector<char>& dropped, const Team& team) {
  std::vector<Row> kept, renumbered(rows());
  for (Row k = 0; k < rows(); ++k) {
    renumbered[k] = static_cast<Row>(kept.size());
    if (dropped[k] == 0) kept.push_back(k);
  }
  const auto renumber = [&](std::vector<Row>& list) {
    std::erase_if(list, [&](Row k) { return dropped[k] != 0; });
    for (Row& k : list) k = renumbered[k];
  };
  renumber(order);
  std::ranges::for_each(holes, renumber);
  take_rows(values, kept, team);
  if (covariates.cols() > 0) take_rows(covariates, kept, team);
  if (readings.cols() > 0) take_rows(readings, kept, team);
}

void Draft::standardize_values(const Team& team) {
  const Index n = rows();
  for_each_column(values, team, [&](Index j) {
    double* column = values.column(j);
    const auto known = static_cast<double>(n - std::ssize(holes[j]));
    if (!holes[j].empty()) {
      for (const Row k : holes[j]) column[k] = 0;
      const double mean = kernels::vectors().moments(column, n, 0, 1).sum / known;
      for (const Row k : holes[j]) column[k] = mean;
    }
    auto [mean, sd] = standardize(column, n);
    if (!holes[j].empty()) {
      const double share = std::sqrt(known / static_cast<double>(n));
      kernels::vectors().rescale(column, n, 0, share);
      sd /= share;
    }
    units.location[j] += mean * units.scale[j];
    units.scale[j] *= sd;
  });
}

Matrix Draft::sample(Index count, const Team& team) const {
  Matrix part(std::min(count, rows()), cols());
  for_each_column(part, team, [&](Index j) {
    for (Index k = 0; k < part.rows(); ++k) part(k, j) = values(order[k], j);
  });
  return part;
}

double orientation(const double* column, const std::vector<Row>& rows) {
  const auto clear = std::ranges::find_if(rows, [&](Row k) { return std::abs(column[k]) > 1e-3; });
  return clear != rows.end() && column[*clear] < 0 ? -1 : 1;
}

/// For two independent rows, E (x'y)^2 is the sum of all squared correlations. Each column's own
/// term is left out.
double mean_squared_correlation(const Draft& draft, const Team& team) {
  constexpr Index kSample = 1024, kPairs = 4096;
  const Matrix part = draft.sample(kSample, team);
  const Index m = part.rows(), d = part.cols();
  const Index lags = std::min(m / 2, kPairs / m);
  double sum = 0, pairs = 0;
  std::vector<double> products(m);
  for (Index lag = 1; lag <= lags; ++lag) {
    std::ranges::fill(products, 0);
    double own = 0;
    for (Index j = 0; j < d; ++j) {
      const double* z = part.column(j);
      for (Index k = lag; k < m; ++k) {
        const double product = z[k] * z[k - lag];
        products[k] += product;
        own += product * product;
      }
    }
    sum += kernels::dot(products.data(), products.data(), m) - own;
    pairs += static_cast<double>(m - lag);
  }
  return std::clamp(sum / pairs / static_cast<double>(d * (d - 1)), 0.0, 1.0);
}

}  // namespace grank::prepare
