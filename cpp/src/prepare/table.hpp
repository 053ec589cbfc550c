// The user's table, checked and made ready for any method.
#pragma once

#include <string>
#include <vector>

#include "grank/data_options.hpp"
#include "kernels/sort.hpp"
#include "prepare/standardize.hpp"
#include "support/text.hpp"

namespace grank::prepare {

constexpr Index kLeastRows = 5;

struct Table {
  /// Each column has mean 0 and mean square 1. The rows are in their canonical, shuffled order,
  /// so any range of them is a random subsample.
  Matrix values;
  Units units;
  /// The size of each column on the scale that is penalised: 1, or its SD if not standardised.
  std::vector<double> solved_scale;
  ColumnNames names;
  std::vector<std::string> notes;
  std::uint64_t seed = 0;
  Index n_samples = 0;
  /// The number of independent rows that would hold as much information, after covariates and
  /// serial dependence. Default penalties and standard errors use it.
  double effective_rows = 0;
  double free_rows = 0;  ///< The same, after the covariates alone.
  /// Where the rows are serial, the place of each in time. Otherwise empty.
  std::vector<Index> times;
  /// Likewise, for each column: the factor by which what is left of its serial dependence raises
  /// the variance of a mean product with a column like it.
  std::vector<double> inflation;
  /// Where ties are spread, a rank method regresses column j plus tie_widths[j] * tie_noise, with
  /// tie_relief[j] times the penalty. Otherwise all three are empty.
  std::vector<double> tie_widths, tie_noise, tie_relief;
  /// Where levels are measured: the columns that have few, or one that holds many rows.
  std::vector<Index> coarse;
  /// If there are any, for each column: its coefficients on the orthonormal Hermite polynomials of
  /// the Gaussian that was cut to give it. A column that is not coarse is that Gaussian.
  Matrix hermite;
  /// Where cells were imputed: for each column, their rows in the user's order. Otherwise empty.
  std::vector<std::vector<kernels::Row>> imputed;

  Index rows() const { return values.rows(); }
  Index cols() const { return values.cols(); }
};

Table prepare_table(MatrixView x, const DataOptions& options, const Team& team,
                    bool measures_levels = false);

/// These rows of a prepared table, standardised again. A column that is constant among them
/// becomes noise, which is independent of the rest. `rows` must increase.
Table subsample(const Table& table, const std::vector<Index>& rows, const Team& team);

}  // namespace grank::prepare
