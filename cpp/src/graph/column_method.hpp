// What a method of fitting a network provides, and what it is given.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "grank/columns.hpp"
#include "prepare/table.hpp"
#include "support/sparse_vector.hpp"

namespace grank::graph {

/// The forbidden and required edges, by column.
class Constraints {
 public:
  Constraints(const FitOptions& options, Index cols, const ColumnNames& names);

  bool empty() const { return weights_.empty(); }
  /// Overwrites column j's penalty weights: infinity for itself and where forbidden, 0 where
  /// required.
  void apply(Index j, std::vector<double>& weights) const;

 private:
  std::vector<SparseVector> weights_;
};

/// One column's regression, on the standardised table.
struct ColumnEstimate {
  SparseVector coef;  ///< By increasing index.
  double residual_variance = 1;
  double lambda = 0;
  double duality_gap = 0;
  std::map<std::string, std::vector<double>> details;
};

/// Its constructor does the work that all columns share.
class ColumnMethod {
 public:
  virtual ~ColumnMethod() = default;
  virtual std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const = 0;
  virtual std::vector<std::string> notes() const { return {}; }
};

/// A method borrows these for its lifetime.
struct Inputs {
  const prepare::Table& table;
  const Constraints& constraints;
};

/// The table as the method needs it: only the rank loss is troubled by ties.
prepare::Table prepare_for(MatrixView x, const FitOptions& options, const Team& team);

std::unique_ptr<ColumnMethod> make_method(const Method& method, const Inputs& inputs,
                                          const Team& team);

}  // namespace grank::graph
