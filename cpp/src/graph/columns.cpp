#include "graph/columns.hpp"

#include <algorithm>

#include "kernels/vectors.hpp"

namespace grank {
namespace {

constexpr double kExactFit = 1e-18;

/// For each estimate, the correlations of its response with its predictors. A strip of rows stays
/// in cache for several regressions.
std::vector<std::vector<double>> correlate(const Matrix& values, Index first,
                                           const std::vector<graph::ColumnEstimate>& estimates,
                                           const Team& team) {
  constexpr Index kStrip = 1024;
  const Index n = values.rows(), count = std::ssize(estimates);
  const Index groups = team.size();
  std::vector<std::vector<double>> products(count);
  team.for_ranges(groups, n * count / groups, [&](Index group, Index end) {
    std::vector<const double*> predictors;
    for (Index k = 0; k < n; k += kStrip) {
      for (Index e = group * count / groups; e < end * count / groups; ++e) {
        team.throw_if_cancelled();
        predictors.clear();
        for (const Entry& entry : estimates[e].coef)
          predictors.push_back(values.column(entry.index) + k);
        products[e].resize(predictors.size());
        kernels::vectors().add_dots(predictors.data(), std::ssize(predictors),
                                    values.column(first + e) + k, std::min(kStrip, n - k),
                                    products[e].data());
      }
    }
  });
  for (auto& own : products) {
    for (double& product : own) product /= static_cast<double>(n);
  }
  return products;
}

double variance_given_closest(const std::vector<double>& correlations) {
  double variance = 1;
  for (const double r : correlations) variance = std::min(variance, 1 - r * r);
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
  const auto estimates = method->fit(first, last, team);
  const auto correlations = correlate(table.values, first, estimates, team);
  for (const graph::ColumnEstimate& estimate : estimates) {
    const std::vector<double>& own = correlations[j - first];
    double variance = estimate.residual_variance;
    if (variance < kExactFit && static_cast<double>(estimate.coef.size()) >= table.free_rows - 1) {
      variance = variance_given_closest(own);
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
    fits.correlations.insert(fits.correlations.end(), own.begin(), own.end());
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
