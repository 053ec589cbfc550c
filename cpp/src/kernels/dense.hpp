// Dense linear algebra in double precision, by Eigen.
#pragma once

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

/// Part of a column-major matrix.
template <class T>
struct Block {
  T* data;
  Index rows, cols, stride;
};

struct Dense {
  /// out += factor * a'b.
  void (*add_cross_product)(Block<const double> a, Block<const double> b, double factor,
                            Block<double> out);
  /// out += factor * ab.
  void (*add_product)(Block<const double> a, Block<const double> b, double factor,
                      Block<double> out);
  /// Overwrites the lower triangle with its Cholesky factor; false if it is not positive definite.
  bool (*cholesky)(Block<double> matrix);
  /// Overwrites `sides` with the solution of LL'x = sides.
  void (*cholesky_solve)(Block<const double> factor, Block<double> sides);
  /// By an LU factorisation. Returns the inverse's norm, which is huge or NaN if there is none.
  double (*invert)(Block<const double> matrix, Block<double> out);
};

inline const Dense& dense() { return select<Dense>(); }

}  // namespace grank::kernels
