#include "gram/l1_problem.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/vectors.hpp"

namespace grank::gram {
namespace {

constexpr double kLargestGap = 1e-8;

double l1_norm(const std::vector<Member>& v) {
  double norm = 0;
  for (const Member& member : v) norm += std::abs(member.value);
  return norm;
}

double weighted_norm(const L1Problem& problem, const std::vector<Member>& v) {
  double norm = 0;
  for (const Member& member : v) norm += problem.weights[member.index] * std::abs(member.value);
  return norm;
}

DualLine dual_line(const L1Problem& problem, const std::vector<Member>& y) {
  double offset = 0;
  for (const Member& row : y) offset += problem.target[row.index] * row.value;
  return {offset, weighted_norm(problem, y)};
}

/// The most by which |base - Gv| passes level * w, in the rows that count.
double excess(const L1Problem& problem, const double* base, const std::vector<Member>& v,
              double level) {
  std::vector<double> product(problem.size());
  subtract_product(problem.gram, base, v, product.data());
  double most = 0;
  for (Index i = 0; i < problem.size(); ++i) {
    const double weight = problem.weights[i];
    if (weight < HUGE_VAL) most = std::max(most, std::abs(product[i]) - level * weight);
  }
  return most;
}

}  // namespace

void subtract_product(GramView gram, const double* base, const std::vector<Member>& v,
                      double* out) {
  constexpr Index kBatch = 64;
  std::array<const double*, kBatch> columns;
  std::array<double, kBatch> values;
  Index first = 0;
  do {
    const Index count = std::min(kBatch, std::ssize(v) - first);
    for (Index a = 0; a < count; ++a) {
      columns[a] = gram.column(v[first + a].index);
      values[a] = v[first + a].value;
    }
    kernels::vectors().subtract(first == 0 ? base : out, columns.data(), values.data(), count,
                                gram.size, out);
    first += kBatch;
  } while (first < std::ssize(v));
}

double primal_rounding(const Vertex& vertex) { return 1e-10 + 1e-13 * l1_norm(vertex.support); }

double dual_rounding(const Vertex& vertex) { return 1e-13 * l1_norm(vertex.tight); }

std::optional<L1Proof> prove_optimal(const L1Problem& problem, double penalty,
                                     const Vertex& vertex) {
  const double objective = weighted_norm(problem, vertex.support);
  const DualLine line = dual_line(problem, vertex.tight);
  // At the optimum this is c'y, which unlike the objective is not small where b just leaves 0.
  const double scale = objective + penalty * line.slope;
  const double gap = scale == 0 ? 0 : std::abs(scale - line.offset) / scale;
  // A value that is not finite makes the gap NaN.
  const bool proven =
      gap <= kLargestGap &&
      excess(problem, problem.target.data(), vertex.support, penalty) <= primal_rounding(vertex) &&
      excess(problem, nullptr, vertex.tight, 1 + kLargestGap) <= dual_rounding(vertex);
  return proven ? std::optional(L1Proof{objective, gap, line}) : std::nullopt;
}

std::optional<double> prove_infeasible(const L1Problem& problem, double penalty,
                                       const std::vector<Member>& ray) {
  const double norm = l1_norm(ray);
  const DualLine line = dual_line(problem, ray);
  const double leak = excess(problem, nullptr, ray, 0);
  // If Gy = 0, then |c'y| = |(c - Gb)'y| <= penalty sum w_i |y_i| for any feasible b. A c in the
  // range of G gives (c'y)^2 of the order of y'Gy, which proves nothing.
  const bool proven = std::abs(line.offset) > penalty * line.slope + 1e-12 * norm &&
                      leak <= kNullShare * norm &&
                      line.offset * line.offset > 1e3 * std::max(leak, 1e-16 * norm) * norm;
  return proven ? std::optional(std::abs(line.offset) / line.slope) : std::nullopt;
}

}  // namespace grank::gram
