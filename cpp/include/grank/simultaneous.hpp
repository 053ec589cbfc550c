// Statements that hold for all entries of a matrix at once (Zhang 2011): confidence intervals, the
// GMACS estimate with its error bound, and tests of whole graphs. Matrices are d x d and row-major.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grank/columns.hpp"

namespace grank::simultaneous {

/// `gaussian` keeps Zhang's formulas. `observed` widens them where the data's fourth moments are
/// larger than a Gaussian's.
enum class Tails : std::uint8_t { observed, gaussian };

/// The safeguards against outliers and ties never apply: they would change what is bounded.
struct Options {
  double alpha = 0.05;
  Safeguard serial = Safeguard::automatic;
  std::vector<std::string> names;
};

struct Intervals {
  std::vector<double> estimate, lower, upper;
  std::vector<double> thresholded;  ///< The estimate, with 0 off the diagonal where 0 is covered.
  double kappa = 0;
  std::vector<std::string> notes;
};

Intervals covariance_intervals(MatrixView x, Tails tails = Tails::observed,
                               const Options& options = {}, const Control& control = {});
Intervals correlation_intervals(MatrixView x, Tails tails = Tails::observed,
                                const Options& options = {}, const Control& control = {});

/// The solution of min t subject to max|Theta M - I| <= xi t and no row's l1 norm above t.
struct PrecisionEstimate {
  std::vector<double> estimate;     ///< Not symmetrised.
  std::vector<double> thresholded;  ///< With 0 off the diagonal below `threshold`.
  double xi = 0;                    ///< The bound on the error of each entry of M.
  double t = 0;
  double penalty = 0;  ///< xi t.
  double norm = 0;     ///< The largest l1 norm of a row.
  double threshold = 0;
  std::vector<std::string> notes;
};

/// M is the correlation matrix, or without `standardize` the covariance matrix.
PrecisionEstimate gmacs(MatrixView x, bool standardize = true, Tails tails = Tails::observed,
                        const Options& options = {}, const Control& control = {});

/// The largest error of any entry, if no node has more than `degree` neighbours. May be infinite.
double error_bound(double penalty, double norm, Index degree);

struct GraphTest {
  bool rejected = false;
  double statistic = 0;       ///< The largest entry of the estimate that the graph leaves out.
  double critical_value = 0;  ///< May be infinite.
  /// Where the sample is too small for a verdict, roughly the rows that would do. Otherwise 0.
  double rows_needed = 0;
  std::vector<std::string> notes;
};

/// Tests that the true graph has no edge outside `edges`.
GraphTest test_graph(MatrixView x, const std::vector<Edge>& edges, const Options& options = {},
                     const Control& control = {});

struct GraphSelection {
  ColumnFits fits;  ///< GMACS, on the selected edges alone.
  /// The estimate's edges, strongest first. Candidate m holds the first m of them.
  std::vector<Edge> edges;
  std::vector<double> statistics, critical_values;  ///< Of each candidate, from the empty one on.
  Index selected = 0;                               ///< The first candidate that is not rejected.
  double rows_needed = 0;                           ///< As in GraphTest.
};

GraphSelection select_graph(MatrixView x, const Options& options = {}, const Control& control = {});

}  // namespace grank::simultaneous
