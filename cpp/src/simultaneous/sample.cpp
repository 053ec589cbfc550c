#include "simultaneous/sample.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.hpp"
#include "prepare/intake.hpp"
#include "prepare/load.hpp"
#include "prepare/row_order.hpp"
#include "prepare/serial.hpp"

namespace grank::simultaneous {
namespace {

/// Bartlett's 1 + 2 sum rho(h)^2, up to where the autocorrelations have sunk into their noise.
double variance_inflation(const double* column, Index n, const Team& team) {
  constexpr Index kMostLag = 2000, kQuietLags = 4;
  double inflation = 1;
  for (Index lag = 1, quiet = 0; lag <= std::min(n / 4, kMostLag) && quiet < kQuietLags; ++lag) {
    team.throw_if_cancelled();
    const double rho = kernels::dot(column, column + lag, n - lag) / static_cast<double>(n);
    quiet = rho * rho * static_cast<double>(n) < 4 * inflation ? quiet + 1 : 0;
    if (quiet == 0) inflation += 2 * rho * rho;
  }
  return inflation;
}

/// Of the most persistent column, which bounds that of any pair.
double largest_inflation(const Matrix& values, const Team& team) {
  std::vector<double> inflations(values.cols());
  prepare::for_each_column(values, team, [&](Index j) {
    inflations[j] = variance_inflation(values.column(j), values.rows(), team);
  });
  for (const Index key : prepare::sort_keys(values)) inflations[key] = 1;
  return std::ranges::max(inflations);
}

}  // namespace

Sample load_sample(MatrixView x, const Options& options, const Team& team) {
  DataOptions data;
  data.names = options.names;
  prepare::Draft draft = prepare::load_draft(x, data, team);
  prepare::refuse_missing(prepare::count_missing(draft.values, draft.names, team), draft.names,
                          "Remove those rows");
  draft.units = prepare::standardize(draft.values, team);
  prepare::refuse_degenerate(draft.units, draft.names);
  const auto n = static_cast<double>(x.rows);
  Sample sample{{}, draft.units.scale, n, {}};
  for (double& sd : sample.sd) sd *= std::sqrt(n / (n - 1));
  const auto detected = [&] {
    draft.order = prepare::canonical_order(draft.values, 0, team);
    return prepare::rows_are_serial(draft, team);
  };
  if (options.serial == Safeguard::on || (options.serial == Safeguard::automatic && detected())) {
    sample.effective_rows =
        std::max<double>(prepare::kLeastRows, n / largest_inflation(draft.values, team));
    sample.notes.push_back(text("Serial rows: the ", x.rows, " rows count as ",
                                std::round(sample.effective_rows), " independent ones."));
  }
  sample.values = std::move(draft.values);
  return sample;
}

}  // namespace grank::simultaneous
