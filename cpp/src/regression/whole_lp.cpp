#include <climits>
#include <cmath>

#include "grank/regression.hpp"
#include "prepare/load.hpp"
#include "rank/ranking.hpp"
#include "regression/inputs.hpp"

namespace grank {
namespace {

double checked_entries(MatrixView x) {
  prepare::check_shape(x, 2, 1);
  const double pairs = rank::pair_count(x.rows);
  const double entries = 2 * pairs * static_cast<double>(x.cols + 1);
  const std::string what = text("The whole LP, with ", pairs, " pairs of rows,");
  const std::string alternative = "rank_lasso solves the same problem exactly without building it.";
  require_memory(12 * entries + 80 * pairs, what, alternative);
  if (entries > INT_MAX) {
    throw InputError(text(what, " has ", entries, " entries, and HiGHS takes ", INT_MAX,
                          " at the most. ", alternative));
  }
  return entries;
}

/// Calls visit(row of the LP, value of row k - value of row m) for each pair k < m.
template <class Visit>
void for_differences(const double* values, Index n, const Visit& visit) {
  int row = 0;
  for (Index k = 0; k < n; ++k) {
    for (Index m = k + 1; m < n; ++m) visit(row++, values[k] - values[m]);
  }
}

}  // namespace

LinearProgram pairwise_lp(MatrixView x, const std::vector<double>& y,
                          const std::vector<double>& penalty,
                          const std::vector<std::string>& names) {
  const auto entries = static_cast<std::size_t>(checked_entries(x));
  const std::vector<double> weights = regression::expand_penalty(penalty, x.cols);
  Matrix values;
  Team::run({}, [&](const Team& team) { values = regression::load_finite(x, &y, names, team); });

  LinearProgram program;
  program.indices.reserve(entries);
  program.values.reserve(entries);
  for_differences(y.data(), x.rows, [&](int, double value) { program.row_lower.push_back(value); });
  program.row_upper = program.row_lower;
  for (const double sign : {1.0, -1.0}) {
    for (Index j = 0; j < x.cols; ++j) {
      for_differences(values.column(j), x.rows,
                      [&](int row, double value) { program.add_entry(row, sign * value); });
      const bool barred = std::isinf(weights[j]);
      program.end_column(barred ? 0 : weights[j], 0, barred ? 0 : HUGE_VAL);
    }
  }
  for (const double sign : {1.0, -1.0}) {
    for (int row = 0; row < std::ssize(program.row_lower); ++row) {
      program.add_entry(row, sign);
      program.end_column(rank::score_step(x.rows), 0, HUGE_VAL);
    }
  }
  return program;
}

}  // namespace grank
