#include "prepare/intake.hpp"

#include <cmath>

#include "prepare/load.hpp"

namespace grank::prepare {
namespace {

void refuse_symmetric(MatrixView x) {
  if (x.rows != x.cols) return;
  for (Index j = 0; j < x.cols; ++j) {
    for (Index i = 0; i < j; ++i) {
      const double size = std::sqrt(std::abs(x(i, i) * x(j, j)));
      if (!(std::abs(x(i, j) - x(j, i)) <= 1e-6 * size)) return;
    }
  }
  throw InputError(
      "X is square and symmetric, like a correlation or covariance matrix. Pass the data "
      "themselves, with an observation in each row");
}

}  // namespace

void refuse_degenerate(const Units& units, const ColumnNames& names) {
  std::vector<Index> constant, extreme;
  for (Index j = 0; j < std::ssize(units.scale); ++j) {
    if (units.scale[j] == 0) constant.push_back(j);
    if (!(units.scale[j] > 1e-100 && units.scale[j] < 1e100)) extreme.push_back(j);
  }
  if (!constant.empty()) {
    throw InputError(text(names.phrase(constant), constant.size() == 1 ? " is" : " are",
                          " constant. Remove what does not vary"));
  }
  if (!extreme.empty()) {
    throw InputError(text("the SD of ", names.phrase(extreme),
                          " is outside 1e-100 to 1e100, so the precision could overflow. Change "
                          "the units"));
  }
}

Draft load_draft(MatrixView x, const DataOptions& options, const Team& team) {
  check_shape(x, kLeastRows, 2);
  refuse_symmetric(x);
  Draft draft;
  draft.names = ColumnNames(options.names);
  draft.seed = options.seed;
  draft.values = load(x, team);
  draft.units = {std::vector<double>(x.cols, 0), std::vector<double>(x.cols, 1)};
  draft.holes.resize(x.cols);
  if (const MatrixView covariates = options.covariates; covariates.cols > 0) {
    if (covariates.rows != x.rows) {
      throw InputError(text("covariates has ", covariates.rows, " rows, but X has ", x.rows));
    }
    check_shape(covariates, kLeastRows, 1);
    draft.covariates = load(covariates, team);
  }
  return draft;
}

}  // namespace grank::prepare
