#include "prepare/log_ratios.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/vectors.hpp"
#include "prepare/noise.hpp"

namespace grank::prepare {
namespace {

/// Throws InputError unless the table is a composition. Returns the number of its zeros.
Index check_parts(const Draft& draft) {
  if (draft.cols() < 3) throw InputError(R"(transform="clr" needs at least 3 columns)");
  if (draft.has_holes()) {
    throw InputError(
        R"(transform="clr" needs every part of a row, so use missing="drop", not "impute")");
  }
  std::vector<Index> negative, absent;
  Index zeros = 0;
  for (Index j = 0; j < draft.cols(); ++j) {
    const double* column = draft.values.column(j);
    const kernels::Moments moments = kernels::vectors().moments(column, draft.rows(), 0, 1);
    if (moments.low < 0) negative.push_back(j);
    if (moments.high == 0) absent.push_back(j);
    if (moments.low == 0) zeros += std::count(column, column + draft.rows(), 0.0);
  }
  if (!negative.empty()) {
    throw InputError(
        R"(transform="clr" takes counts or proportions, but there are negative values in )" +
        draft.names.phrase(negative));
  }
  if (!absent.empty()) {
    throw InputError(text("there are only zeros in ", draft.names.phrase(absent),
                          ". Remove what does not vary"));
  }
  return zeros;
}

/// Divides each row by its total. Returns half the smallest share that the median row resolves.
double take_shares(Matrix& values) {
  const Index n = values.rows();
  std::vector<double> totals(n), smallest(n, 1);
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index k = 0; k < n; ++k) totals[k] += values(k, j);
  }
  if (const Index empty = std::ranges::count(totals, 0.0); empty > 0) {
    throw InputError(text(R"(transform="clr" cannot use a row of zeros, and X has )", empty,
                          ". The first is row ", std::ranges::find(totals, 0.0) - totals.begin(),
                          ", counting from 0"));
  }
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index k = 0; k < n; ++k) {
      const double share = values(k, j) /= totals[k];
      if (share > 0) smallest[k] = std::min(smallest[k], share);
    }
  }
  std::ranges::nth_element(smallest, smallest.begin() + n / 2);
  return smallest[n / 2] / 2;
}

/// One Newton step for each row's factor 1 / s, towards the mean of the rows' log sums.
void level_rows(const Matrix& shares, double delta, std::vector<double>& factors,
                const Team& team) {
  const Index n = shares.rows();
  std::vector<double> sums(n), slopes(n);
  for_each_strip(shares, team, [&](Index first, Index count) {
    for (Index j = 0; j < shares.cols(); ++j) {
      for (Index k = first; k < first + count; ++k) {
        const double part = shares(k, j) * factors[k];
        sums[k] += std::log(part + delta);
        slopes[k] += part / (part + delta);
      }
    }
  });
  const double level = std::reduce(sums.begin(), sums.end()) / static_cast<double>(n);
  const double reach = delta > 0 ? 2 : HUGE_VAL;
  for (Index k = 0; k < n; ++k)
    factors[k] *= std::exp(std::clamp((level - sums[k]) / slopes[k], -reach, reach));
}

}  // namespace

std::vector<double> take_log_ratios(Draft& draft, const Team& team) {
  const Index n = draft.rows(), d = draft.cols();
  const Index zeros = check_parts(draft);
  const double resolution = take_shares(draft.values);
  const double delta = zeros > 0 ? resolution : 0;
  std::vector<double> factors(n, 1), slopes(d), means(d);
  for (int step = 0; step < (zeros > 0 ? 3 : 1); ++step)
    level_rows(draft.values, delta, factors, team);
  for_each_column(draft.values, team, [&](Index j) {
    double* column = draft.values.column(j);
    for (Index k = 0; k < n; ++k) {
      const double part = column[k] * factors[k];
      slopes[j] += part / (part + delta) / static_cast<double>(n);
      column[k] = std::log(part + delta);
    }
    means[j] = kernels::vectors().moments(column, n, 0, 1).sum / static_cast<double>(n);
  });
  std::ranges::fill(draft.units.location,
                    -std::reduce(means.begin(), means.end()) / static_cast<double>(d));
  if (zeros > 0) {
    draft.notes.push_back(text("Added ", delta,
                               " to each share of a row before taking logarithms, since ", zeros,
                               " cells are zero."));
  }
  return slopes;
}

/// With a the slopes and v the columns' own variances, the estimate m = sum(a y / v) / sum(a^2 / v)
/// of a row's size is independent of y - a m. So noise of m's variance can stand in for it.
void reopen_composition(Draft& draft, const std::vector<double>& slopes, const Team& team) {
  const Index n = draft.rows(), d = draft.cols();
  std::vector<const double*> columns(d);
  std::vector<double> reach(d), own(d, 1), weights(d), minus_size(n);
  for (Index j = 0; j < d; ++j) {
    columns[j] = draft.values.column(j);
    reach[j] = slopes[j] / draft.units.scale[j];
  }
  double variance = 0;
  for (int round = 0; round < (d < 30 ? 40 : 6); ++round) {
    for (Index j = 0; j < d; ++j) weights[j] = reach[j] / own[j];
    variance = 1 / kernels::dot(weights.data(), reach.data(), d);
    for (double& weight : weights) weight *= variance;
    kernels::vectors().subtract(nullptr, columns.data(), weights.data(), d, n, minus_size.data());
    const double squares =
        kernels::dot(minus_size.data(), minus_size.data(), n) / static_cast<double>(n);
    for_each_column(draft.values, team, [&](Index j) {
      const double product =
          kernels::dot(columns[j], minus_size.data(), n) / static_cast<double>(n);
      own[j] =
          std::max(1 + 2 * reach[j] * product + reach[j] * reach[j] * (squares + variance), 0.01);
    });
  }
  const std::vector<double> noise = balanced_noise(draft, Purpose::composition, team);
  const double width = std::sqrt(12 * variance);
  for_each_column(draft.values, team, [&](Index j) {
    double* column = draft.values.column(j);
    for (Index k = 0; k < n; ++k) column[k] += reach[j] * (minus_size[k] + width * noise[k]);
  });
  draft.standardize_values(team);
}

}  // namespace grank::prepare
