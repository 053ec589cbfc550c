#include "prepare/missing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "prepare/load.hpp"

namespace grank::prepare {
namespace {

/// The number of NaNs in each row.
std::vector<Index> missing_by_row(const Matrix& values, Index rows) {
  std::vector<Index> counts(rows);
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index k = 0; k < rows; ++k) counts[k] += static_cast<Index>(std::isnan(values(k, j)));
  }
  return counts;
}

void drop(Draft& draft, const std::vector<char>& dropped, const char* reason, const char* advice,
          const Team& team) {
  const Index count = std::ranges::count(dropped, 1), n = draft.rows();
  if (count == 0) return;
  if (n - count < kLeastRows) {
    throw InputError(
        text(count, " of the ", n, " rows have ", reason, ", which leaves too few", advice));
  }
  draft.notes.push_back(text("Dropped ", count, " of ", n, " rows, which have ", reason, "."));
  draft.drop_rows(dropped, team);
}

void list_holes(Draft& draft, const Team& team) {
  for_each_column(draft.values, team, [&](Index j) {
    for (Row k = 0; k < draft.rows(); ++k) {
      if (std::isnan(draft.values(k, j))) draft.holes[j].push_back(k);
    }
  });
  std::vector<Index> sparse;
  Index cells = 0, columns = 0;
  for (Index j = 0; j < draft.cols(); ++j) {
    const Index count = std::ssize(draft.holes[j]);
    if (draft.rows() - count < std::max(kLeastRows, draft.rows() / 10)) sparse.push_back(j);
    cells += count;
    columns += static_cast<Index>(count > 0);
  }
  if (!sparse.empty()) {
    throw InputError(text("too few values are known in ", draft.names.phrase(sparse),
                          " to impute the rest: it takes a tenth of the rows, and at least ",
                          kLeastRows));
  }
  if (cells == 0) return;
  const double percent =
      100 * static_cast<double>(cells) / static_cast<double>(draft.rows() * draft.cols());
  draft.notes.push_back(text("Imputed ", counted(cells, "missing cell"), " (", percent, "%) in ",
                             counted(columns, "column"), " from the other columns."));
}

}  // namespace

void handle_missing(Draft& draft, Missing rule, const Team& team) {
  const Index n = draft.rows();
  const std::vector<Index> by_column = count_missing(draft.values, draft.names, team);
  const std::vector<Index> in_covariates = missing_by_row(draft.covariates, n);
  const Index without_covariates = n - std::ranges::count(in_covariates, 0);
  if (rule == Missing::error) {
    refuse_missing(
        by_column, draft.names,
        R"(Pass missing="drop" to use the complete rows, or missing="impute" to fill the cells)");
    if (without_covariates == 0) return;
    throw InputError(
        text("covariates has missing values (NaN) in ", counted(without_covariates, "row"),
             R"(. Pass missing="drop" or missing="impute"; both leave those rows out)"));
  }
  if (std::ranges::max(by_column) + without_covariates == 0) return;

  // A guessed confounder would be adjusted for only in part, so its rows go under either rule.
  const std::vector<Index> by_row = missing_by_row(draft.values, n);
  const Index most = rule == Missing::drop ? 0 : draft.cols() - 1;
  std::vector<char> dropped(n);
  for (Index k = 0; k < n; ++k)
    dropped[k] = static_cast<char>(in_covariates[k] > 0 || by_row[k] > most);
  if (rule == Missing::drop)
    return drop(draft, dropped, "missing values", R"(. Try missing="impute")", team);
  drop(draft, dropped,
       without_covariates > 0 ? "a missing covariate or no value at all" : "no value at all", "",
       team);
  list_holes(draft, team);
}

}  // namespace grank::prepare
