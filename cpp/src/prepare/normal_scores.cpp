#include "prepare/normal_scores.hpp"

#include <cmath>

#include "rank/ranking.hpp"
#include "support/normal.hpp"

namespace grank::prepare {
namespace {

double score(double midrank, Index count) {
  return normal_quantile(midrank / static_cast<double>(count + 1));
}

}  // namespace

void take_normal_scores(Draft& draft, const Team& team) {
  const Index n = draft.rows();
  std::vector<double> untied(n);
  team.for_ranges((n + 1) / 2, 50, [&](Index first, Index last) {
    for (Index p = first; p < last; ++p) {
      untied[p] = score(static_cast<double>(p + 1), n);
      untied[n - 1 - p] = -untied[p];
    }
  });
  team.for_ranges(draft.cols(), n, [&](Index first_column, Index last_column) {
    rank::Ranking ranking(n);
    for (Index j = first_column; j < last_column; ++j) {
      double* column = draft.values.column(j);
      const Index known = n - std::ssize(draft.holes[j]);
      for (const Row k : draft.holes[j]) column[k] = 1e300;  // Sorts last.
      ranking.sort(column);
      for (Index first = 0, last = 0; first < known; first = last) {
        while (last < known && ranking.values()[last] == ranking.values()[first]) ++last;
        const bool listed = known == n && last == first + 1;
        const double value =
            listed ? untied[first] : score(static_cast<double>(first + last + 1) / 2, known);
        for (Index p = first; p < last; ++p) column[ranking.order()[p]] = value;
      }
    }
  });
}

}  // namespace grank::prepare
