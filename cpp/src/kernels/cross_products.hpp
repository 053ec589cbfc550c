// The products of long columns with each other, in double precision. The columns are read where
// they lie: a general matrix product would pack them again for each tile.
#pragma once

#include "kernels/dense.hpp"

namespace grank::kernels {

struct CrossProducts {
  /// out += factor * a'b. It is fastest where six columns of b fit in the first cache.
  void (*add)(Block<const double> a, Block<const double> b, double factor, Block<double> out);
};

inline const CrossProducts& cross_products() { return select<CrossProducts>(); }

}  // namespace grank::kernels
