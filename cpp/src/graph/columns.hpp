#pragma once

#include "graph/column_method.hpp"

namespace grank {

struct ColumnFitter::State {
  State(MatrixView x, const FitOptions& options, const Team& team);
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  /// In the data's own units.
  ColumnFits fit(Index first, Index last, const Team& team) const;

  prepare::Table table;
  graph::Constraints constraints;
  std::unique_ptr<graph::ColumnMethod> method;
};

}  // namespace grank
