// The reweighted second stage of gRankLasso (Tran & Yu 2022, section 2.3).
#pragma once

#include "graph/column_method.hpp"

namespace grank::graph {

std::unique_ptr<ColumnMethod> make(const RankMCP& options, const Inputs& inputs, const Team& team);
std::unique_ptr<ColumnMethod> make(const RankSCAD& options, const Inputs& inputs, const Team& team);

}  // namespace grank::graph
