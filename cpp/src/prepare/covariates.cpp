#include "prepare/covariates.hpp"

#include <algorithm>
#include <cmath>

#include "gram/products.hpp"
#include "kernels/vectors.hpp"

namespace grank::prepare {
namespace {

constexpr double kRounding = 1e-7;

/// Subtracts from `count` columns their projection on orthogonal columns of mean square 1.
void project_out(kernels::Block<const double> basis, double* columns, Index count, Index stride) {
  Matrix coef = zeros(basis.cols, count);
  kernels::dense().add_cross_product(basis, {columns, basis.rows, count, stride},
                                     1 / static_cast<double>(basis.rows), gram::writable(coef));
  kernels::dense().add_product(basis, gram::block(coef), -1, {columns, basis.rows, count, stride});
}

/// Gram-Schmidt, twice for accuracy. It moves the independent columns to the front.
kernels::Block<const double> orthogonalize(Matrix& covariates, const Team& team) {
  const Index n = covariates.rows();
  kernels::Block<const double> basis{covariates.column(0), n, 0, covariates.stride()};
  for (Index c = 0; c < covariates.cols(); ++c) {
    team.throw_if_cancelled();
    double* column = covariates.column(basis.cols);
    if (c != basis.cols) std::swap_ranges(column, column + n, covariates.column(c));
    const double sd = standardize(column, n).second;
    if (!std::isfinite(sd)) throw InputError("covariates has infinite values");
    for (int pass = 0; pass < 2 && basis.cols > 0; ++pass) project_out(basis, column, 1, n);
    if (standardize(column, n).second > kRounding) {
      ++basis.cols;
    } else {
      std::fill_n(column, n, 0.0);
    }
  }
  return basis;
}

}  // namespace

Index remove_covariates(Draft& draft, const Team& team) {
  const Index n = draft.rows(), d = draft.cols();
  const auto basis = orthogonalize(draft.covariates, team);
  if (basis.cols == 0) return 0;
  if (n - basis.cols < kLeastRows) {
    throw InputError(text("covariates has ", basis.cols,
                          " independent columns, which leaves too few of the ", n, " rows"));
  }
  // A hole has to hold its own fitted value, which it approaches with each round.
  constexpr Index kGroup = 16;
  const int rounds = draft.has_holes() ? 12 : 1;
  team.for_each((d + kGroup - 1) / kGroup, [&](Index task, int) {
    const Index first = task * kGroup, count = std::min(kGroup, d - first);
    for (int round = 0; round < rounds; ++round) {
      for (Index j = first; j < first + count; ++j) {
        for (const Row k : draft.holes[j]) draft.values(k, j) = 0;
      }
      project_out(basis, draft.values.column(first), count, draft.values.stride());
    }
  });
  const std::vector<double> before = draft.units.scale;
  draft.standardize_values(team);
  std::vector<Index> explained;
  for (Index j = 0; j < d; ++j) {
    if (draft.units.scale[j] <= 10 * kRounding * before[j]) explained.push_back(j);
  }
  if (!explained.empty()) {
    throw InputError(text("the covariates explain all of ", draft.names.phrase(explained),
                          ". A column cannot be both a node and a covariate"));
  }
  return basis.cols;
}

}  // namespace grank::prepare
