// Seeded data, and plain ways to judge a result.
#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "grank/columns.hpp"

namespace grank::testing {

using Vector = std::vector<double>;

inline Vector gaussian(Index count, unsigned seed) {
  std::mt19937 engine(seed);
  std::normal_distribution<double> normal;
  Vector values(count);
  for (double& value : values) value = normal(engine);
  return values;
}

/// A column-major table in which each column depends on the one before it.
inline Vector chain(Index rows, Index cols, unsigned seed) {
  Vector values = gaussian(rows * cols, seed);
  for (Index i = rows; i < rows * cols; ++i) values[i] += 0.7 * values[i - rows];
  return values;
}

inline bool same(const ColumnFits& a, const ColumnFits& b) {
  return a.starts == b.starts && a.indices == b.indices && a.coefficients == b.coefficients &&
         a.residual_variance == b.residual_variance && a.lambdas == b.lambdas;
}

inline double pairwise_loss(const Vector& residuals) {
  const Index n = std::ssize(residuals);
  double sum = 0;
  for (Index k = 0; k < n; ++k) {
    for (Index m = 0; m < k; ++m) sum += std::abs(residuals[k] - residuals[m]);
  }
  return 2 * sum / static_cast<double>(n * (n - 1));
}

}  // namespace grank::testing
