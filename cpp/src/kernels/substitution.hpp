// Forward substitution on several right-hand sides at once, so that no sum waits for another.
#pragma once

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

constexpr Index kSides = 8;

struct Substitution {
  /// Solves rows `first` to `last` - 1 of Lx = sides in place, given the earlier ones. L is packed
  /// row by row, and entry i of side s is sides[i * kSides + s].
  void (*forward)(const double* lower, Index first, Index last, double* sides);
};

inline const Substitution& substitution() { return select<Substitution>(); }

}  // namespace grank::kernels
