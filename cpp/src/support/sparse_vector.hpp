#pragma once

#include <vector>

#include "grank/basics.hpp"

namespace grank {

struct Entry {
  Index index;
  double value;
};

using SparseVector = std::vector<Entry>;

}  // namespace grank
