// A quick guess at the optimal vertex of a small dense LP; see lp/box_lp.hpp.
#pragma once

#include <cstdint>

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

enum class WalkEnd : std::uint8_t { vertex, ray, gave_up };

/// min cost'v subject to Av = rhs and lower <= v <= upper, and the state of a walk on it.
struct Walk {
  Index rows, cols;
  const double* const* matrix;  ///< The rows of A.
  const double *lower, *upper;
  Index* basis;          ///< The column at each place of the basis.
  double* inverse;       ///< The inverse of the basis, row by row.
  Index stride;          ///< Of its rows, which are padded with zeros to a multiple of 8 entries.
  double* basic_values;  ///< v at each place of the basis.
  double* side;          ///< For each column: 1 at its lower bound, -1 at its upper, 0 otherwise.
  double* reduced_cost;  ///< cost - A'duals.
  double* duals;
  double* ray;      ///< Where the dual is unbounded: its direction.
  double* scratch;  ///< 3 * cols + 3 * stride entries.
};

struct VertexWalk {
  WalkEnd (*walk)(const Walk& walk, Index most_steps);
};

inline const VertexWalk& vertex_walk() { return select<VertexWalk>(); }

}  // namespace grank::kernels
