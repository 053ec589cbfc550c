// Products of whole matrices in double precision, spread over a team.
#pragma once

#include <optional>

#include "gram/lasso.hpp"
#include "kernels/dense.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::gram {

inline kernels::Block<const double> block(const Matrix& m) {
  return {m.column(0), m.rows(), m.cols(), m.stride()};
}
inline kernels::Block<double> writable(Matrix& m) {
  return {m.column(0), m.rows(), m.cols(), m.stride()};
}
inline GramView symmetric_view(const Matrix& m) { return {m.column(0), m.rows(), m.stride()}; }
template <class T>
kernels::Block<T> part(kernels::Block<T> b, Index row, Index col, Index rows, Index cols) {
  return {b.data + col * b.stride + row, rows, cols, b.stride};
}

/// a'a / rows, with both triangles filled.
Matrix second_moments(kernels::Block<const double> a, const Team& team);

/// a'b, where b has few columns.
Matrix cross_product(const Matrix& a, const Matrix& b, const Team& team);

/// Of a symmetric matrix, given by its lower triangle, which is overwritten. Nothing if it is not
/// positive definite.
std::optional<double> log_determinant(Matrix& matrix, const Team& team);

}  // namespace grank::gram
