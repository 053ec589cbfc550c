#include "prepare/dependence.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "gram/products.hpp"
#include "kernels/vectors.hpp"
#include "rank/ranking.hpp"
#include "support/random.hpp"

namespace grank::prepare {
namespace {

/// A residual SD below this is rounding, even for data that were once single precision.
constexpr double kRounding = 1e-6;
constexpr double kSuspectPivot = 1e-8;

bool fits_exactly(const Matrix& values, Index target, const std::vector<const double*>& columns,
                  const std::vector<double>& coef) {
  const Index n = values.rows();
  std::vector<double> residuals(n);
  kernels::vectors().subtract(values.column(target), columns.data(), coef.data(), std::ssize(coef),
                              n, residuals.data());
  return kernels::dot(residuals.data(), residuals.data(), n) <
         kRounding * kRounding * static_cast<double>(n);
}

/// The Cholesky factor of the second moments of the first rows. A ridge lets it pass a dependent
/// column, whose pivot it leaves tiny.
Matrix factor_moments(const Matrix& values, Index rows, const Team& team) {
  const Index d = values.cols();
  for (double ridge = 1e-13;; ridge *= 100) {
    Matrix factor = gram::second_moments(gram::part(gram::block(values), 0, 0, rows, d), team);
    for (Index j = 0; j < d; ++j) factor(j, j) += ridge;
    if (kernels::dense().cholesky(gram::writable(factor))) return factor;
  }
}

std::vector<Index> suspects(const Matrix& factor) {
  std::vector<Index> columns;
  for (Index j = 1; j < factor.cols(); ++j) {
    if (factor(j, j) * factor(j, j) < kSuspectPivot) columns.push_back(j);
  }
  return columns;
}

}  // namespace

void refuse_duplicates(const Matrix& values, const ColumnNames& names) {
  const Index n = values.rows(), d = values.cols();
  // Duplicates have the same projection on a random vector, so they are neighbours in its order.
  const Index used = std::min<Index>(n, 4096);
  Random random(0, Purpose::fingerprint);
  std::vector<double> probe(used), prints(d);
  for (double& entry : probe) entry = (2 * random.uniform() - 1) / std::sqrt(n);
  for (Index j = 0; j < d; ++j) {
    prints[j] = std::abs(kernels::dot(values.column(j), probe.data(), used));
  }
  rank::Ranking ranking(d);
  ranking.sort(prints.data());
  std::vector<std::string> pairs;
  std::vector<bool> matched(d);
  for (Index p = 0; p < d; ++p) {
    for (Index q = p + 1;
         !matched[p] && q < d && ranking.values()[q] - ranking.values()[p] < 5 * kRounding; ++q) {
      const auto [a, b] = std::minmax(ranking.order()[p], ranking.order()[q]);
      const double sign = std::copysign(1.0, kernels::dot(values.column(a), values.column(b), n));
      if (!fits_exactly(values, a, {values.column(b)}, {sign})) continue;
      matched[q] = true;
      pairs.push_back(text(names[a], " and ", names[b]));
    }
  }
  if (pairs.empty()) return;
  throw InputError(text("some columns are duplicates, up to scale and offset: ", listed(pairs),
                        ". Keep one column of each pair"));
}

void refuse_dependence(const Matrix& values, const ColumnNames& names, const Team& team) {
  const Index n = values.rows(), d = values.cols();
  // Columns that are independent on some rows are independent.
  const Index some = d + d / 8 + 32;
  if (2 * some < n && suspects(factor_moments(values, some, team)).empty()) return;
  const Matrix factor = factor_moments(values, n, team);
  for (const Index j : suspects(factor)) {
    std::vector<double> coef(j);
    std::vector<const double*> columns(j);
    for (Index i = 0; i < j; ++i) {
      columns[i] = values.column(i);
      coef[i] = kernels::dot(columns[i], values.column(j), n) / static_cast<double>(n);
    }
    kernels::dense().cholesky_solve(gram::part(gram::block(factor), 0, 0, j, j),
                                    {coef.data(), j, 1, j});
    if (!fits_exactly(values, j, columns, coef)) continue;
    std::vector<Index> involved;
    for (Index i = 0; i < j; ++i) {
      if (std::abs(coef[i]) > 100 * kRounding) involved.push_back(i);
    }
    throw InputError(text("column ", names[j], " is linearly dependent on ", names.phrase(involved),
                          ", so there is no precision matrix. Remove one of them"));
  }
}

}  // namespace grank::prepare
