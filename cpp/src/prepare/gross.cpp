#include "prepare/gross.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/vectors.hpp"
#include "prepare/profile.hpp"
#include "support/normal.hpp"

namespace grank::prepare {
namespace {

constexpr Index kSample = 2048;
/// More cells than this on one side are a second mode. A gross row is known by many cells.
constexpr double kMostGrossCells = 0.05, kMostGrossRows = 0.15;
constexpr double kNearestFence = 7;  // In Gaussian SDs.
constexpr double kMostlyConstant = 0.5;

struct Fences {
  double low = -HUGE_VAL, high = HUGE_VAL;
  bool exclude(double value) const { return value < low || value > high; }
};

/// Whether the values on one side stop at a well-used level, as answers on a scale do. Whatever
/// lies far beyond it is then no tail. Returns where that begins, or nothing.
std::optional<double> end_of_scale(const Profile& profile, double share, int side) {
  const Index size = profile.size();
  const auto outward = [&](Index p) { return profile[side > 0 ? p : size - 1 - p]; };
  const double other = profile.tail_value(share, -side);
  const double edge = profile.tail_value(share, side);
  for (Index p = size / 2, repeats = 0; p < size; ++p) {
    repeats = outward(p) == outward(p - 1) ? repeats + 1 : 1;
    const double beyond = outward(p) + 3 * (outward(p) - other);
    if (side * (outward(p) - edge) < 0 || beyond == other) continue;
    if (p + 1 < size && side * (outward(p + 1) - beyond) < 0) continue;
    return repeats >= std::max<Index>(5, size / 100) ? std::optional(beyond) : std::nullopt;
  }
  return std::nullopt;
}

/// Where the tail on one side leads at a normal score of 6, judged without the outer `share`.
/// Its quantiles are taken to grow exponentially in the score, as a lognormal's do.
double fence(const Profile& profile, double step, double share, int side) {
  constexpr double kScore = 6;
  const double z = -normal_quantile(share);
  const double centre = profile.median(), edge = profile.tail_value(share, side);
  const double middle = profile.tail_value(normal_tail(z / 2), side);
  const double inner = std::abs(middle - centre) + step, outer = std::abs(edge - middle) + step;
  const double sd = (std::abs(edge - profile.tail_value(share, -side)) + step) / (2 * z);
  if (!(inner > 0)) return side * HUGE_VAL;
  // A tail shows its growth against its own inner half, and against the other tail.
  const double other = std::abs(profile.tail_value(share, -side) - centre) + step;
  const double skew = other > 0 ? std::log((inner + outer - step) / other) / z : 0;
  const double growth = std::max({std::log(outer / inner) / (z / 2), skew, 1e-6});
  const double slope = outer / (z / 2) * std::exp(growth * z / 4);
  double reach = std::abs(edge - centre) + slope * std::expm1(growth * (kScore - z)) / growth;
  if (const auto end = end_of_scale(profile, share, side))
    reach = std::min(reach, std::abs(*end - centre));
  return centre + side * std::max(reach, kNearestFence * sd);
}

std::vector<Fences> fences(const Draft& draft, const std::vector<Index>& columns,
                           const std::vector<Marginal>& marginals, double share, const Team& team) {
  std::vector<Fences> all(columns.size());
  team.for_ranges(
      std::ssize(columns), 4 * std::min(kSample, draft.rows()), [&](Index first, Index last) {
        Profile profile(draft, kSample);
        for (Index c = first; c < last; ++c) {
          const Index j = columns[c];
          profile.read(j);
          // Quantiles of a column with few levels are only good to a step.
          const double step =
              marginals[j].tie_share > 0.05 ? marginals[j].tie_step / draft.units.scale[j] : 0;
          all[c] = {fence(profile, step, share, -1), fence(profile, step, share, 1)};
        }
      });
  return all;
}

/// The columns whose range or whose SD is far larger than a Gaussian's of their mean deviation.
std::vector<Index> long_tailed(const Draft& draft, const std::vector<Marginal>& marginals,
                               const Team& team) {
  const auto n = static_cast<double>(draft.rows());
  std::vector<char> suspect(draft.cols());
  for_each_column(draft.values, team, [&](Index j) {
    const auto moments = kernels::vectors().moments(draft.values.column(j), draft.rows(), 0, 1);
    const double deviation = moments.absolutes / n;
    suspect[j] = static_cast<char>(std::max(-moments.low, moments.high) > 7 * deviation ||
                                   (n >= 20 && deviation < 0.72 - 0.7 / std::sqrt(n)));
  });
  std::vector<Index> columns;
  for (Index j = 0; j < draft.cols(); ++j) {
    if (suspect[j] != 0 && marginals[j].tie_share < kMostlyConstant) columns.push_back(j);
  }
  return columns;
}

Index drop_gross_rows(Draft& draft, const std::vector<Index>& columns,
                      const std::vector<Marginal>& marginals, const Team& team) {
  const Index n = draft.rows(), needed = std::max<Index>(2, (draft.cols() + 1) / 2);
  if (std::ssize(columns) < needed) return 0;
  const std::vector<Fences> limits = fences(draft, columns, marginals, kMostGrossRows, team);
  std::vector<double> counts(n);
  for_each_strip(draft.values, team, [&](Index first, Index count) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const double* column = draft.values.column(columns[c]);
      const Fences limit = limits[c];
      for (Index k = first; k < first + count; ++k) counts[k] += limit.exclude(column[k]) ? 1 : 0;
    }
  });
  std::vector<char> gross(n);
  for (Index k = 0; k < n; ++k)
    gross[k] = static_cast<char>(counts[k] >= static_cast<double>(needed));
  const Index count = std::ranges::count(gross, 1);
  if (count == 0 || n - count < kLeastRows) return 0;
  draft.notes.push_back(text("Outliers: left out ", counted(count, "gross row"), " of ", n,
                             ", in which most cells are far outside their columns."));
  draft.drop_rows(gross, team);
  return count;
}

Index erase_gross_cells(Draft& draft, const std::vector<Index>& columns,
                        const std::vector<Marginal>& marginals, const Team& team) {
  const std::vector<Fences> limits = fences(draft, columns, marginals, kMostGrossCells, team);
  std::vector<Index> counts(columns.size());
  team.for_ranges(std::ssize(columns), draft.rows(), [&](Index first, Index last) {
    for (Index c = first; c < last; ++c) {
      const double* column = draft.values.column(columns[c]);
      std::vector<Row>& holes = draft.holes[columns[c]];
      const Index before = std::ssize(holes);
      for (Row k = 0; k < draft.rows(); ++k) {
        if (limits[c].exclude(column[k]) &&
            !std::binary_search(holes.begin(), holes.begin() + before, k))
          holes.push_back(k);
      }
      counts[c] = std::ssize(holes) - before;
      std::inplace_merge(holes.begin(), holes.begin() + before, holes.end());
    }
  });
  std::vector<Index> touched;
  Index total = 0;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (counts[c] > 0) touched.push_back(columns[c]);
    total += counts[c];
  }
  if (total > 0) {
    draft.notes.push_back(text("Outliers: ignored ", counted(total, "gross cell"), " in ",
                               draft.names.phrase(touched), "."));
  }
  return total;
}

}  // namespace

void rein_in_sentinels(Draft& draft, const Team& team) {
  constexpr Index kProbes = 15;
  const Index n = draft.rows();
  team.for_ranges(draft.cols(), n, [&](Index first, Index last) {
    std::vector<double> probes;
    for (Index j = first; j < last; ++j) {
      double* column = draft.values.column(j);
      probes.clear();
      for (Index i = 0; i < kProbes; ++i) {
        if (!std::isnan(column[i * n / kProbes])) probes.push_back(column[i * n / kProbes]);
      }
      if (std::ssize(probes) < kLeastRows) continue;
      std::ranges::sort(probes);
      const std::size_t count = probes.size();
      const double centre = probes[count / 2];
      const double reach = 1e8 * (probes[count - 1 - count / 5] - probes[count / 5]);
      const auto moments = kernels::vectors().moments(column, n, 0, 1);
      if (reach == 0 || moments.high - moments.low < 1e3 * reach) continue;
      for (Index k = 0; k < n; ++k)
        column[k] = std::clamp(column[k], centre - reach, centre + reach);
    }
  });
}

bool remove_gross(Draft& draft, const std::vector<Marginal>& marginals, const Team& team) {
  const std::vector<Index> columns = long_tailed(draft, marginals, team);
  if (columns.empty()) return false;
  const Index rows = drop_gross_rows(draft, columns, marginals, team);
  if (rows + erase_gross_cells(draft, columns, marginals, team) == 0) return false;
  draft.standardize_values(team);
  return true;
}

}  // namespace grank::prepare
