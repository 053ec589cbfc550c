#include "graph/columns.hpp"

#include <algorithm>

#include "kernels/vectors.hpp"

namespace grank {
namespace {

constexpr double kExactFit = 1e-18;

double variance_given_closest(const Matrix& values, Index j, const SparseVector& neighbours) {
  double variance = 1;
  for (const Entry& neighbour : neighbours) {
    const double correlation =
        kernels::dot(values.column(neighbour.index), values.column(j), values.rows()) /
        static_cast<double>(values.rows());
    variance = std::min(variance, 1 - correlation * correlation);
  }
  return variance;
}

}  // namespace

ColumnFitter::State::State(MatrixView x, const FitOptions& options, const Team& team)
    : table(graph::prepare_for(x, options, team)),
      constraints(options, x.cols, table.names),
      method(graph::make_method(options.method, {table, constraints}, team)) {}

ColumnFits ColumnFitter::State::fit(Index first, Index last, const Team& team) const {
  if (first < 0 || first >= last || last > table.cols()) {
    throw InputError(
        text("columns ", first, " to ", last - 1, " are not among the ", table.cols()));
  }
  const std::vector<double>& scale = table.units.scale;
  ColumnFits fits;
  Index j = first;
  bool interpolated = false;
  for (const graph::ColumnEstimate& estimate : method->fit(first, last, team)) {
    double variance = estimate.residual_variance;
    if (variance < kExactFit && static_cast<double>(estimate.coef.size()) >= table.free_rows - 1) {
      variance = variance_given_closest(table.values, j, estimate.coef);
      interpolated = true;
    }
    if (!(variance > kExactFit)) {
      throw InputError(
          text("column ", table.names[j],
               " is a linear function of a few others, so it has no precision. Remove it"));
    }
    for (const auto [i, value] : estimate.coef) {
      fits.indices.push_back(i);
      fits.coefficients.push_back(value * scale[j] / scale[i]);
    }
    fits.starts.push_back(std::ssize(fits.indices));
    fits.residual_variance.push_back(variance * scale[j] * scale[j]);
    fits.lambdas.push_back(estimate.lambda);
    fits.duality_gap.push_back(estimate.duality_gap);
    fits.location.push_back(table.units.location[j]);
    fits.scale.push_back(scale[j]);
    for (const auto& [name, values] : estimate.details) {
      fits.details[name].insert(fits.details[name].end(), values.begin(), values.end());
    }
    ++j;
  }
  fits.notes = table.notes;
  for (std::string& note : method->notes()) fits.notes.push_back(std::move(note));
  if (interpolated) {
    fits.notes.emplace_back(
        "With so few rows, some regressions fit exactly. Their residual variance is that given "
        "their closest neighbour alone.");
  }
  fits.n_samples = table.n_samples;
  return fits;
}

ColumnFitter::ColumnFitter(MatrixView x, const FitOptions& options, const Control& control) {
  Team::run(control, [&](const Team& team) { state_ = std::make_shared<State>(x, options, team); });
}

ColumnFits ColumnFitter::fit(Index first, Index last, const Control& control) const {
  ColumnFits fits;
  Team::run(control, [&](const Team& team) { fits = state_->fit(first, last, team); });
  return fits;
}

ColumnFits fit_columns(MatrixView x, const FitOptions& options, const Control& control) {
  ColumnFits fits;
  Team::run(control, [&](const Team& team) {
    constexpr double kSharedWork = 0.1;
    const ColumnFitter::State state(x, options, team.stage(kSharedWork));
    fits = state.fit(0, x.cols, team.stage(1 - kSharedWork));
  });
  return fits;
}

}  // namespace grank
