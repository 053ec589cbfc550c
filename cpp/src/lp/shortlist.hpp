// A step of the walk reads the whole matrix, yet only the columns with nearly no reduced cost can
// enter soon. A copy of those alone stays in cache for many steps.
#pragma once

#include <vector>

#include "kernels/vertex_walk.hpp"
#include "support/memory.hpp"

namespace grank::lp {

class Shortlist {
 public:
  /// Walks on `size` columns, the basis and the most promising ones, with the others held at their
  /// bounds. That leaves the reduced costs of `whole` out of date.
  kernels::WalkEnd walk(const kernels::Walk& whole, Index size, Index most_steps);

 private:
  void choose(const kernels::Walk& whole, Index size);

  std::vector<Index> chosen_, basis_;
  std::vector<double> distances_, lower_, upper_, side_, reduced_cost_;
  std::vector<const double*> rows_;
  Matrix transposed_;
};

}  // namespace grank::lp
