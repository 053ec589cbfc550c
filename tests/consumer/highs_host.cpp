// A host that solves its own LPs in HiGHS, on its own number of threads, before and after grank.
#include <Highs.h>

#include <cmath>
#include <cstdio>
#include <grank/grank.hpp>

namespace {

double optimum(const grank::LinearProgram& program) {
  HighsLp lp;
  lp.num_col_ = static_cast<HighsInt>(program.cost.size());
  lp.num_row_ = static_cast<HighsInt>(program.row_lower.size());
  lp.col_cost_ = program.cost;
  lp.col_lower_ = program.col_lower;
  lp.col_upper_ = program.col_upper;
  lp.row_lower_ = program.row_lower;
  lp.row_upper_ = program.row_upper;
  lp.a_matrix_.start_ = program.starts;
  lp.a_matrix_.index_ = program.indices;
  lp.a_matrix_.value_ = program.values;
  Highs highs;
  highs.setOptionValue("output_flag", false);
  highs.setOptionValue("threads", 3);
  highs.passModel(lp);
  highs.run();
  return highs.getModelStatus() == HighsModelStatus::kOptimal ? highs.getObjectiveValue() : NAN;
}

}  // namespace

int main() {
  constexpr int kRows = 30, kCols = 4;
  std::vector<double> values(kRows * kCols), y(kRows);
  for (int i = 0; i < kRows * kCols; ++i) values[i] = std::sin(i * i);
  for (int k = 0; k < kRows; ++k) y[k] = 2 * values[k] + std::cos(k * k);
  const auto x = grank::MatrixView::column_major(values.data(), kRows, kCols);
  grank::RegressionOptions options;
  options.penalty = {0.05};
  options.guess_vertex = false;  // So that grank is sure to call HiGHS.
  const grank::LinearProgram program = grank::pairwise_lp(x, y, *options.penalty);

  const double before = optimum(program);
  const double ours = grank::rank_lasso(x, y, options).objective;
  const double after = optimum(program);
  Highs::resetGlobalScheduler(true);
  std::printf("host %.12f, grank %.12f, host again %.12f\n", before, ours, after);
  return std::abs(before - ours) < 1e-9 && std::abs(after - ours) < 1e-9 ? 0 : 1;
}
