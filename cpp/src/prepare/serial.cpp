#include "prepare/serial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/vectors.hpp"

namespace grank::prepare {
namespace {

constexpr Index kLeastSerialRows = 16;
constexpr Index kMostRowsRead = 20'000;
/// A lag-1 autocorrelation below this adds under 3% to a gradient's variance.
constexpr double kHarmless = 0.12;

/// What changes more slowly than this lag counts as sorting.
Index far_lag(Index n) { return std::clamp<Index>(n / 200, 4, 64); }

/// Whether the column is monotone, and not constant, between the breaks.
bool is_key(const double* column, const std::vector<char>& breaks) {
  bool rises = false, falls = false;
  for (Index k = 1; k < std::ssize(breaks) && !(rises && falls); ++k) {
    if (breaks[k] != 0) continue;
    rises = rises || column[k] > column[k - 1];
    falls = falls || column[k] < column[k - 1];
  }
  return rises != falls;
}

/// 1 - (distance at `lag` / distance at the far lags), with mean squared distances. For a series
/// that has forgotten its past by then, it is the autocorrelation. Capping the distances keeps the
/// jumps between blocks from counting.
double local_autocorrelation(const double* column, Index n, Index lag) {
  const Index far = far_lag(n), count = std::min(n - far - 3, kMostRowsRead);
  const double* middle = column + (n - far - 3 - count) / 2;
  const auto capped = [&](Index h, double cap) {
    return kernels::vectors().distance(middle, middle + h, cap, count);
  };
  const double cap = 6 * capped(far + 3, HUGE_VAL) / static_cast<double>(count);
  const auto distance = [&](Index h) { return capped(h, cap); };
  const double reference = (distance(far) + distance(far + 1) + distance(far + 2)) / 3;
  // A column that changes only a few times says nothing about the order of the rows.
  const bool telling = reference > cap * std::min(4.0, static_cast<double>(count) / 24);
  const double ratio = telling ? distance(lag) / reference : 1;
  return std::max(1 - ratio, -1.0);
}

/// Whether the typical row is as far from its neighbour as from a later row, in these columns. Then
/// a few large jumps between blocks are all that made the neighbours look alike.
bool only_jumps(const Matrix& values, const std::vector<Index>& columns, Index lag, double rho) {
  const Index n = values.rows(), far = far_lag(n), count = std::min(n - far, kMostRowsRead);
  const Index first = (n - far - count) / 2;
  const auto median_distance = [&](Index h) {
    std::vector<double> squares(count);
    for (const Index j : columns) {
      const double* z = values.column(j) + first;
      for (Index k = 0; k < count; ++k) squares[k] += (z[k + h] - z[k]) * (z[k + h] - z[k]);
    }
    std::ranges::nth_element(squares, squares.begin() + count / 2);
    return squares[count / 2];
  };
  const double reference = median_distance(far);
  return rho > 0 && median_distance(lag) > (1 - rho / 2) * reference && reference > 0;
}

void refuse_trends(const Draft& draft, const Team& team) {
  const Index n = draft.rows();
  std::vector<char> wanders(draft.cols());
  for_each_column(draft.values, team, [&](Index j) {
    const double* z = draft.values.column(j);
    double squares = 0;
    for (Index k = 1; k < n; ++k) squares += (z[k] - z[k - 1]) * (z[k] - z[k - 1]);
    // Half of this sum is n (1 - rho), which is about 8 for a random walk of any length.
    wanders[j] = static_cast<char>(squares / 2 < std::min(15.0, 0.05 * static_cast<double>(n)));
  });
  const Index count = std::ranges::count(wanders, 1);
  if (2 * count <= draft.cols()) return;
  throw InputError(
      text(count, " of the ", draft.cols(),
           " columns trend or wander like prices, which makes unrelated series look dependent. "
           "Difference them first: use returns or changes, such as np.diff(np.log(X), axis=0)"));
}

}  // namespace

std::vector<Index> sort_keys(const Matrix& values) {
  constexpr Index kLeastEvidence = 12;
  std::vector<char> breaks(values.rows());
  std::vector<Index> keys;
  for (Index j = 0; j < values.cols(); ++j) {
    const double* column = values.column(j);
    if (!is_key(column, breaks)) continue;
    keys.push_back(j);
    for (Index k = 1; k < values.rows(); ++k)
      breaks[k] |= static_cast<char>(column[k] != column[k - 1]);
    if (std::ranges::count(breaks, 0) < kLeastEvidence) break;
    j = -1;
  }
  return keys;
}

bool rows_are_serial(const Draft& draft, const Team& team) {
  const Index n = draft.rows();
  if (n < kLeastSerialRows) return false;
  const std::vector<Index> keys = sort_keys(draft.values);
  std::vector<Index> others(draft.cols());
  std::iota(others.begin(), others.end(), 0);
  std::erase_if(others, [&](Index j) { return std::ranges::count(keys, j) > 0; });
  if (others.empty()) return false;
  const auto d = static_cast<double>(others.size());
  const double error = 1.2 / std::sqrt(static_cast<double>(std::min(n, kMostRowsRead)));
  std::vector<double> own(draft.cols());
  // A series can be uncorrelated at lag 1 and not at lag 2.
  for (const Index lag : {1, 2}) {
    for_each_column(draft.values, team, [&](Index j) {
      own[j] = local_autocorrelation(draft.values.column(j), n, lag);
    });
    std::vector<Index> strong;
    double sum = 0, strong_sum = 0;
    for (const Index j : others) {
      sum += own[j];
      if (own[j] <= std::max(0.3, 4 * error)) continue;
      strong.push_back(j);
      strong_sum += own[j];
    }
    const double pooled = sum / d + error * error / 2;
    const auto exceeds = [&](double shared) {
      return std::abs(pooled) > std::max(kHarmless * static_cast<double>(lag),
                                         3.4 * error * std::sqrt(1 / d + shared));
    };
    const bool most = exceeds(0) && exceeds(mean_squared_correlation(draft, team)) &&
                      !only_jumps(draft.values, others, lag, pooled);
    // Two serial columns are enough for a false edge. Sorting gives a key's neighbours a trend too.
    if (most ||
        (keys.empty() && strong.size() >= 2 &&
         !only_jumps(draft.values, strong, lag, strong_sum / static_cast<double>(strong.size())))) {
      refuse_trends(draft, team);
      return true;
    }
  }
  return false;
}

}  // namespace grank::prepare
