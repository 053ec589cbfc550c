// A step of the walk reads the whole matrix, yet only the columns with nearly no reduced cost can
// enter soon. A copy of those alone, in single precision, stays in cache for many steps.
#pragma once

#include <vector>

#include "kernels/vertex_walk.hpp"
#include "support/memory.hpp"

namespace grank::lp {

class Shortlist {
 public:
  /// Measures the columns. Call it again once there are new ones.
  void begin(const kernels::Walk<double>& whole);

  /// Walks on `size` columns, the basis and the most promising ones, with the others held at their
  /// bounds. That leaves the reduced costs of `whole` out of date, and its inverse rounded.
  kernels::WalkEnd walk(const kernels::Walk<double>& whole, Index size, Index most_steps);

 private:
  void choose(const kernels::Vertex& whole, Index size);
  kernels::Walk<float> copy_chosen(const kernels::Walk<double>& whole);

  std::vector<Index> chosen_, basis_;
  std::vector<double> nearness_, distances_, lower_, upper_, side_, reduced_cost_;
  std::vector<const float*> rows_;
  Buffer<float> floats_;
  Index capacity_ = 0;
};

}  // namespace grank::lp
