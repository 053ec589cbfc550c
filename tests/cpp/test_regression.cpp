#include "check.hpp"
#include "grank/grank.hpp"
#include "lp/highs_solver.hpp"
#include "samples.hpp"
#include "support/team.hpp"

namespace grank::testing {
namespace {

/// The last column of a chain, on the others.
struct Regression {
  Regression(Index rows, Index cols, bool tied) : values(chain(rows, cols + 1, 3)) {
    if (tied) {
      for (double& value : values) value = std::round(value);
    }
    x = MatrixView::column_major(values.data(), rows, cols);
    y.assign(values.end() - rows, values.end());
  }

  double objective(const RegressionFit& fit) const {
    Vector residuals = y;
    double penalty = 0;
    for (Index j = 0; j < x.cols; ++j) {
      for (Index k = 0; k < x.rows; ++k) residuals[k] -= x(k, j) * fit.coef[j];
      if (fit.coef[j] != 0) penalty += fit.penalty[j] * std::abs(fit.coef[j]);
    }
    return pairwise_loss(residuals) + penalty;
  }

  RegressionFit fit(const Vector& penalty, bool guess_vertex) const {
    RegressionOptions options;
    options.penalty = penalty;
    options.guess_vertex = guess_vertex;
    return rank_lasso(x, y, options);
  }

  Vector values, y;
  MatrixView x;
};

double optimum(const LinearProgram& program) {
  double value = 0;
  Team::run({}, [&](const Team&) {
    lp::HighsSolver solver([] { return false; });
    CHECK(solver.solve(program) == lp::Status::optimal);
    for (std::size_t i = 0; i < program.cost.size(); ++i) {
      value += program.cost[i] * solver.values()[i];
    }
  });
  return value;
}

TEST(both_paths_reach_the_optimum_of_the_whole_lp) {
  for (const bool tied : {false, true}) {
    for (const Index cols : {4, 40}) {
      const Regression problem(25, cols, tied);
      Vector mixed(cols, 0.1);
      mixed[0] = 0;
      mixed[cols - 1] = HUGE_VAL;
      for (const Vector& penalty : {Vector{0}, Vector{0.02}, Vector{0.3}, mixed}) {
        const double expected = optimum(pairwise_lp(problem.x, problem.y, penalty));
        for (const bool guess_vertex : {true, false}) {
          const RegressionFit fit = problem.fit(penalty, guess_vertex);
          CHECK(std::abs(problem.objective(fit) - expected) < 1e-9);
          CHECK(std::abs(fit.objective - expected) < 1e-9);
        }
      }
    }
  }
}

TEST(both_paths_agree_on_many_rows) {
  for (const bool tied : {false, true}) {
    const Regression problem(20'000, 4, tied);
    const double guessed = problem.fit({0.01}, true).objective;
    CHECK(std::abs(guessed - problem.fit({0.01}, false).objective) < 1e-9);
  }
}

TEST(both_paths_agree_on_many_coefficients) {
  const Regression problem(400, 70, false);
  const double guessed = problem.fit({0}, true).objective;
  CHECK(std::abs(guessed - problem.fit({0}, false).objective) < 1e-9);
}

TEST(the_loss_is_the_mean_over_pairs) {
  const Vector residuals = gaussian(101, 4);
  CHECK(std::abs(rank_loss(residuals) - pairwise_loss(residuals)) < 1e-13);
}

TEST(bad_input_is_named) {
  const Regression problem(10, 2, false);
  CHECK(throws<InputError>([&] { rank_lasso(problem.x, {1, 2}); }, "y has 2 values"));
  CHECK(throws<InputError>([&] { problem.fit({-1}, true); }, "penalty"));
  CHECK(throws<InputError>([&] { rank_lasso(MatrixView::row_major(nullptr, 10, 2), problem.y); },
                           "no data"));
}

}  // namespace
}  // namespace grank::testing
