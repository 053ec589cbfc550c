#include "grank/regression.hpp"

#include <cmath>

#include "prepare/load.hpp"
#include "prepare/row_order.hpp"
#include "prepare/standardize.hpp"
#include "rank/lambda.hpp"
#include "rank/solver.hpp"
#include "regression/inputs.hpp"

namespace grank {
namespace {

double median_residual(const Matrix& values, const SparseVector& coef) {
  const Index n = values.rows();
  std::vector<const double*> columns;
  std::vector<double> weights;
  for (const auto [index, value] : coef) {
    columns.push_back(values.column(index));
    weights.push_back(value);
  }
  Buffer<double> residuals(n);
  kernels::vectors().subtract(values.column(values.cols() - 1), columns.data(), weights.data(),
                              std::ssize(coef), n, residuals.data());
  rank::Ranking ranking(n);
  ranking.sort(residuals.data());
  return ranking.median();
}

/// Solves on standardised columns, with y as the last one, and converts back.
RegressionFit solve(MatrixView x, const std::vector<double>& y, const RegressionOptions& options,
                    const Team& team) {
  const Index n = x.rows, d = x.cols;
  RegressionFit fit;
  Matrix values = regression::load_finite(x, &y, options.names, team);
  if (options.penalty) fit.penalty = regression::expand_penalty(*options.penalty, d);
  const prepare::Units units = prepare::standardize(values, team);
  const std::vector<double>& scale = units.scale;
  std::vector<kernels::Row> order;
  if (!options.penalty) {
    order = prepare::canonical_order(values, options.seed, team);
    prepare::take_rows(values, order, team);
  }
  const rank::Design design(values, 1, team);
  if (!options.penalty) {
    const double lambda =
        rank::simulate_lambda(design, std::vector<double>(d + 1, 1), {}, options.seed, team)[d];
    for (Index i = 0; i < d; ++i) fit.penalty.push_back(lambda * scale[i]);
  }

  const auto describe = [&](Index, rank::Problem& problem) {
    problem = {d, std::vector<double>(d + 1, HUGE_VAL), {}};
    for (Index i = 0; i < d; ++i) {
      if (scale[i] > 0 && scale[d] > 0) problem.weights[i] = fit.penalty[i] / scale[i];
    }
  };
  Buffer<double> dual(n);
  const rank::Solution solution =
      rank::solve_all(design, 1, describe, team, {options.guess_vertex, dual.data()})[0];

  fit.coef.assign(d, 0);
  fit.intercept = units.location[d] + scale[d] * median_residual(values, solution.coef);
  for (const auto [i, value] : solution.coef) {
    fit.coef[i] = value * scale[d] / scale[i];
    fit.intercept -= fit.coef[i] * units.location[i];
  }
  if (!std::isfinite(fit.intercept)) {
    throw InputError("the coefficients overflow; bring the units of X and y closer together");
  }
  fit.objective = solution.proof.objective * scale[d];
  fit.duality_gap = solution.proof.gap;
  fit.dual.resize(n);
  for (Index k = 0; k < n; ++k) fit.dual[order.empty() ? k : order[k]] = dual[k];
  return fit;
}

rank::Ranking sorted(const std::vector<double>& residuals, Index rows) {
  regression::check_vector(residuals, "residuals", rows);
  rank::Ranking ranking(rows);
  ranking.sort(residuals.data());
  return ranking;
}

}  // namespace

RegressionFit rank_lasso(MatrixView x, const std::vector<double>& y,
                         const RegressionOptions& options, const Control& control) {
  RegressionFit fit;
  Team::run(control, [&](const Team& team) { fit = solve(x, y, options, team); });
  return fit;
}

double rank_loss(const std::vector<double>& residuals) {
  return sorted(residuals, std::ssize(residuals)).loss();
}

std::vector<double> rank_subgradient(MatrixView x, const std::vector<double>& residuals,
                                     const std::vector<std::string>& names) {
  std::vector<double> subgradient;
  Team::run({}, [&](const Team& team) {
    const Matrix values = regression::load_finite(x, nullptr, names, team);
    Buffer<double> scores(x.rows);
    sorted(residuals, x.rows).write_midrank_scores(scores.data());
    for (Index j = 0; j < x.cols; ++j) {
      subgradient.push_back(-kernels::dot(values.column(j), scores.data(), x.rows));
    }
  });
  return subgradient;
}

std::vector<double> simulate_lambda(MatrixView x, const RankLasso& rule, std::uint64_t seed,
                                    const std::vector<std::string>& names, const Control& control) {
  prepare::check_shape(x, 2, 2);
  std::vector<double> lambdas;
  Team::run(control, [&](const Team& team) {
    Matrix values = regression::load_finite(x, nullptr, names, team);
    const prepare::Units units = prepare::standardize(values, team);
    prepare::take_rows(values, prepare::canonical_order(values, seed, team), team);
    lambdas = rank::simulate_lambda(rank::Design(values, 0, team), units.scale, rule, seed, team);
  });
  return lambdas;
}

}  // namespace grank
