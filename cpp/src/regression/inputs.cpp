#include "regression/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "prepare/load.hpp"

namespace grank::regression {

void check_vector(const std::vector<double>& values, const char* name, Index rows) {
  if (std::ssize(values) != rows) {
    throw InputError(text(name, " has ", values.size(), " values, but X has ", rows, " rows"));
  }
  if (rows < 2 || rows > prepare::kMostRows) {
    throw InputError(text(name, " needs from 2 to ", prepare::kMostRows, " values, not ", rows));
  }
  if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e290; })) {
    throw InputError(text(name, " has missing (NaN) or infinite values"));
  }
}

Matrix load_finite(MatrixView x, const std::vector<double>* y,
                   const std::vector<std::string>& names, const Team& team) {
  prepare::check_shape(x, 2, 1);
  if (y != nullptr) check_vector(*y, "y", x.rows);
  Matrix values = prepare::load(x, team, y != nullptr ? 1 : 0);
  if (y != nullptr) std::ranges::copy(*y, values.column(x.cols));
  const ColumnNames labels(names);
  prepare::refuse_missing(prepare::count_missing(values, labels, team), labels,
                          "Remove or fill those rows of X");
  return values;
}

std::vector<double> expand_penalty(const std::vector<double>& penalty, Index cols) {
  if (penalty.size() != 1 && std::ssize(penalty) != cols) {
    throw InputError(text("penalty has ", penalty.size(), " values, but X has ", cols, " columns"));
  }
  if (!std::ranges::all_of(penalty, [](double weight) { return weight >= 0; })) {
    throw InputError("penalty must not be negative or NaN");
  }
  return penalty.size() == 1 ? std::vector<double>(cols, penalty[0]) : penalty;
}

}  // namespace grank::regression
