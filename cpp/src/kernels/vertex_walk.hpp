// A quick guess at the optimal vertex of a small dense LP; see lp/box_lp.hpp.
#pragma once

#include <cstdint>

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

enum class WalkEnd : std::uint8_t { vertex, ray, gave_up };

/// Where a walk on min cost'v subject to Av = rhs and lower <= v <= upper stands.
struct Vertex {
  Index rows, cols;
  const double *lower, *upper;
  Index* basis;          ///< The column at each place of the basis.
  double* basic_values;  ///< v at each place of the basis.
  double* side;          ///< For each column: 1 at its lower bound, -1 at its upper, 0 otherwise.
  double* reduced_cost;  ///< cost - A'duals.
  double* duals;
  double* ray;         ///< Where the dual is unbounded: its direction.
  std::int64_t* keys;  ///< Room for 2 * cols.
};

/// A vertex with its two matrices, in either precision.
template <class Real>
struct Walk : Vertex {
  const Real* const* matrix;  ///< The rows of A.
  Real* inverse;              ///< The inverse of the basis, column by column.
  Index stride;               ///< Of its columns, which are padded with zeros to a cache line.
  Real* scratch;              ///< Room for scratch_size(cols, stride).
};

constexpr Index scratch_size(Index cols, Index stride) { return cols + 4 * stride; }

struct VertexWalk {
  WalkEnd (*walk)(const Walk<double>& walk, Index most_steps);
  WalkEnd (*walk_roughly)(const Walk<float>& walk, Index most_steps);
};

inline const VertexWalk& vertex_walk() { return select<VertexWalk>(); }

}  // namespace grank::kernels
