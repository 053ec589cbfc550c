// The correlations of a standardised table, whether or not there is room for all of them.
#pragma once

#include <vector>

#include "kernels/vectors.hpp"
#include "refine/links.hpp"
#include "support/memory.hpp"

namespace grank::refine {

/// Borrows the matrix of all correlations, or else the table, to multiply columns on demand.
struct Moments {
  const Matrix* dense = nullptr;
  const Matrix* table = nullptr;

  double operator()(Index i, Index j) const {
    if (dense != nullptr) return (*dense)(i, j);
    const Index n = table->rows();
    return kernels::dot(table->column(i), table->column(j), n) / static_cast<double>(n);
  }

  /// Both triangles.
  Matrix among(const std::vector<Neighbour>& nodes) const {
    const Index size = std::ssize(nodes);
    Matrix block(size, size);
    for (Index c = 0; c < size; ++c) {
      block(c, c) = 1;
      for (Index r = 0; r < c; ++r)
        block(r, c) = block(c, r) = (*this)(nodes[r].node, nodes[c].node);
    }
    return block;
  }
};

}  // namespace grank::refine
