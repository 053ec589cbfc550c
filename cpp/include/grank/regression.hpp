// One rank lasso, and its parts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grank/basics.hpp"
#include "grank/linear_program.hpp"
#include "grank/methods.hpp"

namespace grank {

struct RegressionOptions {
  /// One value, or one per column; 0 and infinity are allowed. By default, the simulated lambda
  /// times each column's SD.
  std::optional<std::vector<double>> penalty;
  std::uint64_t seed = 0;
  std::vector<std::string> names;  ///< For errors.
  /// False: every pair LP goes to HiGHS, also where a guessed vertex would pass the certificate.
  bool guess_vertex = true;
};

struct RegressionFit {
  std::vector<double> coef;
  double intercept = 0;  ///< The median of y - X coef.
  std::vector<double> penalty;
  double objective = 0;
  std::vector<double> dual;  ///< u, with |X'u| <= penalty and u'y a lower bound on the objective.
  double duality_gap = 0;    ///< Relative to the loss at coef = 0, and never understated.
};

/// Minimises the mean over pairs of |r_k - r_m|, plus sum(penalty * |coef|), with r = y - X coef.
RegressionFit rank_lasso(MatrixView x, const std::vector<double>& y,
                         const RegressionOptions& options = {}, const Control& control = {});

/// The mean over pairs of |r_k - r_m|, in O(n log n).
double rank_loss(const std::vector<double>& residuals);

/// -X'phi, a subgradient of the loss in the coefficients. Tied residuals share their midrank.
/// Here and below, errors call the columns by their `names`.
std::vector<double> rank_subgradient(MatrixView x, const std::vector<double>& residuals,
                                     const std::vector<std::string>& names = {});

/// The paper's Algorithm 1 for X as given: entry j is the penalty for regressing column j.
std::vector<double> simulate_lambda(MatrixView x, const RankLasso& rule = {},
                                    std::uint64_t seed = 0,
                                    const std::vector<std::string>& names = {},
                                    const Control& control = {});

/// The whole problem as an LP, with a row for each pair k < m. Its columns are the positive parts
/// of the coefficients, their negative parts, and then the two parts of each r_k - r_m.
LinearProgram pairwise_lp(MatrixView x, const std::vector<double>& y,
                          const std::vector<double>& penalty,
                          const std::vector<std::string>& names = {});

}  // namespace grank
