// Each .cpp file here is compiled once per instruction set, and exports a table of functions.
// All else in it stays in an anonymous namespace, and it uses no std:: container or algorithm that
// is too large to inline: the linker would share one copy among the instruction sets.
#pragma once

#include "support/isa.hpp"

namespace grank::kernels {

template <class Table, Isa isa>
Table table();

/// The copy of `Table` that suits this processor.
template <class Table>
const Table& select() {
  static const Table chosen = [] {
#if defined(__x86_64__) && !defined(GRANK_BASELINE_ONLY)
    if (active_isa() == Isa::avx512) return table<Table, Isa::avx512>();
    if (active_isa() == Isa::avx2) return table<Table, Isa::avx2>();
#endif
    return table<Table, Isa::baseline>();
  }();
  return chosen;
}

}  // namespace grank::kernels
