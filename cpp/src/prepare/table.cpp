#include "prepare/table.hpp"

#include <algorithm>
#include <numeric>

#include "prepare/covariates.hpp"
#include "prepare/dependence.hpp"
#include "prepare/gross.hpp"
#include "prepare/heavy_rows.hpp"
#include "prepare/impute.hpp"
#include "prepare/intake.hpp"
#include "prepare/levels.hpp"
#include "prepare/log_ratios.hpp"
#include "prepare/missing.hpp"
#include "prepare/normal_scores.hpp"
#include "prepare/row_order.hpp"
#include "prepare/serial.hpp"
#include "prepare/ties.hpp"
#include "prepare/whiten.hpp"

namespace grank::prepare {
namespace {

template <class Detect>
bool acts(Safeguard mode, const Detect& detect) {
  return mode == Safeguard::on || (mode == Safeguard::automatic && detect());
}

/// Puts the rows in their canonical order, and counts what they are worth.
Table finish(Draft draft, const DataOptions& options, Index covariates, const Team& team) {
  const Index n = draft.rows(), d = draft.cols();
  take_rows(draft.values, draft.order, team);
  if (!draft.tie_noise.empty()) {
    const std::vector<double> noise = draft.tie_noise;
    for (Index k = 0; k < n; ++k) draft.tie_noise[k] = noise[draft.order[k]];
  }
  draft.n_samples = n;
  draft.effective_rows = draft.free_rows = static_cast<double>(n - covariates);
  if (!draft.inflation.empty()) {
    draft.times.assign(draft.order.begin(), draft.order.end());
    const double mean =
        std::reduce(draft.inflation.begin(), draft.inflation.end()) / static_cast<double>(d);
    draft.effective_rows = std::max<double>(kLeastRows, draft.effective_rows / mean);
  }
  draft.solved_scale = options.standardize ? std::vector<double>(d, 1) : draft.units.scale;
  return std::move(static_cast<Table&>(draft));
}

}  // namespace

Table prepare_table(MatrixView x, const DataOptions& options, const Team& team,
                    bool measures_levels) {
  const auto [outliers, spread, serial] = options.safeguards;
  Draft draft = load_draft(x, options, team);
  handle_missing(draft, options.missing, team);
  const bool imputes = draft.has_holes();
  std::vector<double> slopes;
  if (options.transform == Transform::clr) slopes = take_log_ratios(draft, team);
  if (options.transform == Transform::normal_scores) take_normal_scores(draft, team);
  if (outliers != Safeguard::off) rein_in_sentinels(draft, team);
  draft.standardize_values(team);
  refuse_degenerate(draft.units, draft.names);
  draft.order = canonical_order(draft.values, options.seed, team);
  const bool guarded = outliers != Safeguard::off || spread != Safeguard::off;
  const std::vector<Marginal> marginals =
      guarded ? measure_marginals(draft, team) : std::vector<Marginal>();
  if (measures_levels && spread != Safeguard::off) keep_readings(draft, marginals, team);

  Index covariates = remove_covariates(draft, team);
  if (!slopes.empty()) reopen_composition(draft, slopes, team);
  if (outliers != Safeguard::off && remove_gross(draft, marginals, team)) {
    refuse_degenerate(draft.units, draft.names);
    covariates = remove_covariates(draft, team);
  }
  measure_levels(draft, team);
  // From here on the units stay: each column keeps its own SD.
  if (draft.has_holes()) standardize(draft.values, team);
  refuse_duplicates(draft.values, draft.names);
  if (draft.rows() - covariates > draft.cols()) refuse_dependence(draft.values, draft.names, team);
  if (acts(serial, [&] { return rows_are_serial(draft, team); })) whiten(draft, team);
  if (acts(outliers, [&] { return rows_are_heavy(draft, marginals, team); }))
    even_out_rows(draft, team);
  if (imputes) impute(draft, team);
  if (spread != Safeguard::off) spread_ties(draft, marginals, spread, team);
  return finish(std::move(draft), options, covariates, team);
}

}  // namespace grank::prepare
