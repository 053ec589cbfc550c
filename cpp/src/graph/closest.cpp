#include <algorithm>
#include <cmath>

#include "graph/column_method.hpp"
#include "rank/design.hpp"

namespace grank {
namespace {

ClosestColumns find_closest(const prepare::Table& table, const graph::Constraints& constraints,
                            const Team& team) {
  constexpr Index kBatch = 8;
  const Index n = table.rows(), d = table.cols();
  const rank::Design design(table.values, 0, team);
  ClosestColumns closest{std::vector<Index>(d), std::vector<double>(d)};
  team.for_each((d + kBatch - 1) / kBatch, [&](Index task, int) {
    const Index first = task * kBatch, count = std::min(kBatch, d - first);
    Buffer<float> batch(n * count);
    for (Index v = 0; v < count; ++v) std::copy_n(design.column(first + v), n, &batch[v * n]);
    Matrix products(d, count);
    design.multiply({batch.data(), count, n, 1}, products);
    for (Index j = first; j < first + count; ++j) {
      std::vector<double> weights(d, 1);
      constraints.apply(j, weights);
      closest.index[j] = j;
      for (Index i = 0; i < d; ++i) {
        const double correlation = products(i, j - first) / static_cast<double>(n);
        if (std::isinf(weights[i]) || std::abs(correlation) <= std::abs(closest.correlation[j]))
          continue;
        closest.index[j] = i;
        closest.correlation[j] = correlation;
      }
    }
  });
  return closest;
}

}  // namespace

ClosestColumns closest_columns(MatrixView x, const FitOptions& options, const Control& control) {
  ClosestColumns closest;
  Team::run(control, [&](const Team& team) {
    const prepare::Table table = graph::prepare_for(x, options, team);
    closest = find_closest(table, graph::Constraints(options, x.cols, table.names), team);
  });
  return closest;
}

}  // namespace grank
