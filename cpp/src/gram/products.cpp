#include "gram/products.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/cross_products.hpp"

namespace grank::gram {

Matrix second_moments(kernels::Block<const double> a, const Team& team) {
  constexpr Index kDepth = 512;
  constexpr Index kStrip = 12;
  const Index d = a.cols;
  const Index width = d <= 256 ? 48 : 96;
  require_memory(8.0 * static_cast<double>(d) * static_cast<double>(d),
                 "The dense matrix of all pairs of columns", "Use rank_lasso, or fewer columns.");
  std::vector<std::pair<Index, Index>> tiles;
  for (Index j = 0; j < d; j += width) {
    for (Index i = j; i < d; i += width) tiles.emplace_back(i, j);
  }
  Matrix moments(d, d);
  team.for_each(std::ssize(tiles), [&](Index task, int) {
    const auto [i, j] = tiles[task];
    const Index rows = std::min(width, d - i), cols = std::min(width, d - j);
    for (Index c = j; c < j + cols; ++c) std::fill_n(&moments(i, c), rows, 0.0);
    for (Index k = 0; k < a.rows; k += kDepth) {
      team.throw_if_cancelled();
      const Index depth = std::min(kDepth, a.rows - k);
      for (Index c = j; c < j + cols; c += kStrip) {
        const Index top = std::max(i, c), height = i + rows - top;
        const Index strip = std::min(kStrip, j + cols - c);
        kernels::cross_products().add(part(a, k, top, depth, height), part(a, k, c, depth, strip),
                                      1 / static_cast<double>(a.rows),
                                      part(writable(moments), top, c, height, strip));
      }
    }
    for (Index r = i; r < i + rows; ++r) {
      for (Index c = j; c < std::min(j + cols, r); ++c) moments(c, r) = moments(r, c);
    }
  });
  return moments;
}

Matrix cross_product(const Matrix& a, const Matrix& b, const Team& team) {
  constexpr Index kWidth = 128;
  Matrix out = zeros(a.cols(), b.cols());
  team.for_each((a.cols() + kWidth - 1) / kWidth, [&](Index task, int) {
    const Index j = task * kWidth, width = std::min(kWidth, a.cols() - j);
    kernels::dense().add_cross_product(part(block(a), 0, j, a.rows(), width), block(b), 1,
                                       part(writable(out), j, 0, width, b.cols()));
  });
  return out;
}

/// By blocks, so that a large matrix can be cancelled.
std::optional<double> log_determinant(Matrix& matrix, const Team& team) {
  constexpr Index kWidth = 128;
  const Index d = matrix.rows();
  Matrix solved(kWidth, d);
  double sum = 0;
  for (Index j = 0; j < d; j += kWidth) {
    const Index width = std::min(kWidth, d - j), next = j + width;
    if (!kernels::dense().cholesky(part(writable(matrix), j, j, width, width))) return {};
    for (Index i = j; i < next; ++i) sum += 2 * std::log(matrix(i, i));
    if (next == d) break;
    for (Index c = next; c < d; ++c) {
      for (Index r = 0; r < width; ++r) solved(r, c) = matrix(c, j + r);
    }
    kernels::dense().cholesky_solve(part(block(matrix), j, j, width, width),
                                    part(writable(solved), 0, next, width, d - next));
    for (Index c = next; c < d; c += kWidth) {
      team.throw_if_cancelled();
      const Index cols = std::min(kWidth, d - c);
      kernels::dense().add_product(part(block(matrix), c, j, d - c, width),
                                   part(block(solved), 0, c, width, cols), -1,
                                   part(writable(matrix), c, c, d - c, cols));
    }
  }
  return sum;
}

}  // namespace grank::gram
