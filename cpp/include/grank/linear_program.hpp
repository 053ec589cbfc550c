#pragma once

#include <vector>

namespace grank {

/// min cost'x subject to row_lower <= Ax <= row_upper and col_lower <= x <= col_upper.
/// A is in compressed sparse column form.
struct LinearProgram {
  std::vector<double> cost, col_lower, col_upper, row_lower, row_upper;
  std::vector<int> starts{0};
  std::vector<int> indices;
  std::vector<double> values;

  /// Adds an entry to the column that is being written.
  void add_entry(int row, double value) {
    if (value == 0) return;
    indices.push_back(row);
    values.push_back(value);
  }
  void end_column(double column_cost, double lower, double upper) {
    starts.push_back(static_cast<int>(indices.size()));
    cost.push_back(column_cost);
    col_lower.push_back(lower);
    col_upper.push_back(upper);
  }
};

}  // namespace grank
