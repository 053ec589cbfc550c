#include <numeric>

#include "prepare/table.hpp"
#include "support/random.hpp"

namespace grank::prepare {

Table subsample(const Table& table, const std::vector<Index>& rows, const Team& team) {
  const Index n = std::ssize(rows);
  Table part;
  part.values = Matrix(n, table.cols());
  part.units = table.units;
  part.solved_scale = table.solved_scale;
  part.names = table.names;
  part.seed = table.seed;
  part.n_samples = n;
  part.inflation = table.inflation;
  part.tie_widths = table.tie_widths;
  // On a part of the rows, the noise is no longer orthogonal to the columns.
  part.tie_relief.assign(table.tie_relief.size(), 1);
  if (!table.tie_noise.empty()) {
    for (const Index k : rows) part.tie_noise.push_back(table.tie_noise[k]);
    const double sum = std::reduce(part.tie_noise.begin(), part.tie_noise.end());
    for (double& value : part.tie_noise) value -= sum / static_cast<double>(n);
  }
  const double share = static_cast<double>(n) / static_cast<double>(table.rows());
  part.effective_rows = share * table.effective_rows;
  part.free_rows = share * table.free_rows;
  team.for_ranges(table.cols(), n, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      double* column = part.values.column(j);
      for (Index k = 0; k < n; ++k) column[k] = table.values(rows[k], j);
      const auto [mean, sd] = standardize(column, n);
      part.units.location[j] += mean * table.units.scale[j];
      if (sd > 0) {
        part.units.scale[j] *= sd;
        continue;
      }
      Random random(table.seed + rows[0], Purpose::subsample, j);
      for (Index k = 0; k < n; ++k) column[k] = random.uniform();
      standardize(column, n);
    }
  });
  return part;
}

}  // namespace grank::prepare
