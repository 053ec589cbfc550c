// A weighted rank lasso on a few columns of a design, and a point on the way to its optimum.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/vectors.hpp"
#include "rank/design.hpp"
#include "rank/ranking.hpp"

namespace grank::rank {

struct Subproblem {
  const Design* design = nullptr;
  const double* response = nullptr;
  std::vector<Index> variables;
  std::vector<const double*> columns;
  std::vector<double> weights;  ///< Finite.
  /// Whether a solver may drop the columns that it does not need.
  bool may_shrink = false;
  /// Whether an earlier solve found the columns to be far from independent of the residuals.
  bool dependent = false;
  /// Whether the solution only serves to find more columns.
  bool rough = false;
  /// The most by which a gradient passes its weight at the start, if known.
  double excess = HUGE_VAL;

  Index rows() const { return design->rows(); }
  Index size() const { return std::ssize(variables); }

  /// out = base - X coef.
  void subtract_fit(const double* base, const std::vector<double>& coef, double* out) const {
    kernels::vectors().subtract(base, columns.data(), coef.data(), size(), rows(), out);
  }
  /// X'u.
  void correlate(const double* u, std::vector<double>& out) const {
    out.resize(size());
    kernels::vectors().dots(columns.data(), size(), u, rows(), out.data());
  }
  /// Calls body(columns, first, size) on blocks of rows that stay in cache, with the columns
  /// starting at row `first`.
  template <class Body>
  void for_each_block(const Body& body) const {
    constexpr Index kBlock = 2048;
    std::vector<const double*> starts(size());
    for (Index first = 0; first < rows(); first += kBlock) {
      for (Index i = 0; i < size(); ++i) starts[i] = columns[i] + first;
      body(starts.data(), first, std::min(kBlock, rows() - first));
    }
  }
  double penalty(const std::vector<double>& coef) const {
    double sum = 0;
    for (Index i = 0; i < size(); ++i) sum += weights[i] * std::abs(coef[i]);
    return sum;
  }
};

inline Index support_size(const std::vector<double>& coef) {
  return std::ssize(coef) - std::ranges::count(coef, 0.0);
}

/// Whether so many coefficients are in use that the residuals gather in large tied groups.
inline bool is_crowded(const std::vector<double>& coef, Index rows,
                       Index rows_per_coefficient = 2) {
  constexpr Index kLeastRows = 24, kMostRows = 4000;

  return rows_per_coefficient * support_size(coef) > rows && rows >= kLeastRows &&
         rows <= kMostRows;
}

struct Iterate {
  explicit Iterate(Index n) : residuals(n), scores(n), ranking(n) {}

  /// Updates all else from `coef`, for this response. `close` says that the order barely changed.
  void evaluate(const Subproblem& problem, const double* response, bool close) {
    problem.subtract_fit(response, coef, residuals.data());
    if (close) {
      ranking.resort(residuals.data());
    } else {
      ranking.sort(residuals.data());
    }
    ranking.write_scores(scores.data());
    problem.correlate(scores.data(), gradient);
  }

  std::vector<double> coef;
  Buffer<double> residuals;
  Buffer<double> scores;  ///< phi, and in the end the dual u.
  Ranking ranking;
  std::vector<double> gradient;  ///< X'phi, the negative subgradient of the loss.
};

}  // namespace grank::rank
