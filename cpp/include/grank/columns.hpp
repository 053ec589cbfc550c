// The regression of every column of a table on the rest.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "grank/basics.hpp"
#include "grank/data_options.hpp"
#include "grank/methods.hpp"

namespace grank {

using Edge = std::pair<Index, Index>;

struct FitOptions {
  Method method = RankLasso{};
  DataOptions data;
  std::vector<Edge> forbidden;  ///< Never an edge.
  std::vector<Edge> required;   ///< Never penalised.
};

/// Estimates in the data's own units. Column j of the precision matrix is
/// (e_j - coefficients_j) / residual_variance_j, before it is symmetrised.
struct ColumnFits {
  /// The coefficients in compressed sparse column form; column j regresses variable j.
  std::vector<Index> starts{0};
  std::vector<Index> indices;
  std::vector<double> coefficients;
  /// For each coefficient, the correlation of its two columns in the prepared table.
  std::vector<double> correlations;
  std::vector<double> residual_variance;
  std::vector<double> lambdas;      ///< On the scale that was solved.
  std::vector<double> duality_gap;  ///< Relative.
  std::vector<double> location;
  std::vector<double> scale;
  /// What else the method reports, such as "eta": the same number of values for each column.
  std::map<std::string, std::vector<double>> details;
  std::vector<std::string> notes;
  Index n_samples = 0;
};

ColumnFits fit_columns(MatrixView x, const FitOptions& options = {}, const Control& control = {});

/// For each column, the other one that it is most correlated with once the table is prepared.
/// Where a graph is empty, these are the nearest misses.
struct ClosestColumns {
  std::vector<Index> index;
  std::vector<double> correlation;  ///< Good to single precision.
};

ClosestColumns closest_columns(MatrixView x, const FitOptions& options = {},
                               const Control& control = {});

/// A prepared table whose columns are fitted in blocks, for instance on several machines.
/// The blocks equal fit_columns bit for bit.
class ColumnFitter {
 public:
  explicit ColumnFitter(MatrixView x, const FitOptions& options = {}, const Control& control = {});
  /// Columns first to last - 1.
  ColumnFits fit(Index first, Index last, const Control& control = {}) const;

  struct State;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace grank
