#include "rank/design.hpp"

#include <algorithm>
#include <cmath>

namespace grank::rank {

using kernels::kPanelWidth;

Design::Design(const Matrix& columns, Index regressions, const Team& team)
    : columns_(columns), panels_(rows() * cols() + kPanelWidth) {
  constexpr Index kPackedRows = 4096;
  const Index panels = (cols() + kPanelWidth - 1) / kPanelWidth;
  const Index strips = (rows() + kPackedRows - 1) / kPackedRows;
  std::fill_n(panels_.data() + rows() * cols(), kPanelWidth, 0.0F);
  team.for_ranges(
      panels * strips, std::min(rows(), kPackedRows) * kPanelWidth, [&](Index first, Index last) {
        for (Index task = first; task < last; ++task) {
          const Index j = task / strips * kPanelWidth;
          const Index k = task % strips * kPackedRows;
          const Index width = std::min(kPanelWidth, cols() - j);
          kernels::panels().pack(column(j) + k, columns.stride(), std::min(kPackedRows, rows() - k),
                                 width, panels_.data() + j * rows() + k * width);
        }
      });
  const bool small = cols() <= std::max<Index>(2048, rows());
  if (small && cols() <= 64 * regressions) correlate(team);
}

void Design::multiply(const kernels::FloatVectors& vectors, Matrix& out) const {
  kernels::panels().multiply(panel(0), rows(), cols(), vectors, out.column(0), out.stride());
}

/// Cauchy-Schwarz on the usual bound for a sum, with |column| <= sqrt(n) and |phi| known.
double Design::rounding() const {
  const auto n = static_cast<double>(rows());
  return (kernels::kPanelDepth + 4) * 0x1p-24 * 2 * std::sqrt((n + 1) / (3 * (n - 1)));
}

void Design::correlate(const Team& team) {
  const Index d = cols();
  // Tall tables have few panels, so there each pair of panels is a task.
  const Index reach = kPanelWidth * std::max<Index>(1, 8192 / rows());
  std::vector<std::pair<Index, Index>> tiles;
  for (Index j = 0; j < d; j += kPanelWidth) {
    for (Index i = j; i < d; i += reach) tiles.emplace_back(i, j);
  }
  correlations_ = Matrix(d, d);
  Matrix& out = correlations_;
  const double scale = 1 / static_cast<double>(rows());
  team.for_ranges(std::ssize(tiles), rows() * std::min(reach, d), [&](Index first, Index last) {
    for (Index task = first; task < last; ++task) {
      const auto [i, j] = tiles[task];
      const Index height = std::min(reach, d - i), width = std::min(kPanelWidth, d - j);
      kernels::panels().multiply(panel(i), rows(), height, {panel(j), width, 1, width}, &out(i, j),
                                 out.stride());
      for (Index r = i; r < i + height; ++r) {
        for (Index c = j; c < std::min(j + width, r); ++c) out(c, r) = out(r, c) *= scale;
        // The ridge keeps the rounded matrix from being indefinite on a few columns.
        if (r < j + width) out(r, r) = 1 + 1e-6;
      }
    }
  });
}

}  // namespace grank::rank
