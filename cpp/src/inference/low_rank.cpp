#include "inference/low_rank.hpp"

#include <algorithm>
#include <cmath>

#include "gram/products.hpp"
#include "kernels/vectors.hpp"

namespace grank::inference {
namespace {

constexpr double kClip = 2;
/// A pair with a larger score counts as an edge.
constexpr double kEdge = 3;
/// The pattern changes which pairs count as edges, so the fit is repeated.
constexpr int kFits = 4;

double score(Partial partial) { return partial.value * std::sqrt(partial.freedom); }

/// U'ZU, where the symmetric Z holds entry(partial) for each pair, and zeros on its diagonal.
template <class Entry>
Matrix project(const std::vector<Partial>& partials, const Matrix& basis, const Entry& entry,
               const Team& team) {
  const Index d = basis.rows(), count = basis.cols();
  Matrix halves = zeros(d, count);
  team.for_each(d - 1, [&](Index a, int) {
    std::vector<double> row(d - 1 - a);
    std::transform(&partials[pair_place(a, a + 1, d)], &partials[pair_place(a, d - 1, d)] + 1,
                   row.begin(), entry);
    for (Index k = 0; k < count; ++k) {
      halves(a, k) = kernels::dot(basis.column(k) + a + 1, row.data(), std::ssize(row));
    }
  });
  Matrix core = gram::cross_product(basis, halves, team);
  for (Index k = 0; k < count; ++k) {
    for (Index m = 0; m <= k; ++m) core(m, k) = core(k, m) += core(m, k);
  }
  return core;
}

}  // namespace

std::vector<double> orthonormalize(Matrix& basis) {
  const Index d = basis.rows();
  std::vector<double> lengths(basis.cols());
  for (Index k = 0; k < basis.cols(); ++k) {
    double* column = basis.column(k);
    for (Index m = 0; m < k; ++m) {
      const double* earlier = basis.column(m);
      const double overlap = kernels::dot(earlier, column, d);
      kernels::vectors().subtract(column, &earlier, &overlap, 1, d, column);
    }
    lengths[k] = std::sqrt(kernels::dot(column, column, d));
    kernels::vectors().rescale(column, d, 0, lengths[k] > 1e-9 ? 1 / lengths[k] : 0);
  }
  return lengths;
}

std::vector<double> traces(const std::vector<Partial>& partials, const Matrix& directions,
                           const Team& team) {
  const auto clipped = [](Partial partial) { return std::clamp(score(partial), -kClip, kClip); };
  const Matrix core = project(partials, directions, clipped, team);
  std::vector<double> traces(core.cols());
  for (Index k = 0; k < core.cols(); ++k) {
    traces[k] = core(k, k) / std::sqrt(static_cast<double>(directions.rows()));
  }
  return traces;
}

std::vector<double> add_pattern(std::vector<Partial>& partials, const Matrix& basis,
                                const Matrix& core, double factor, const Team& team) {
  const Index d = basis.rows(), count = basis.cols();
  Matrix left = zeros(d, count);
  kernels::dense().add_product(gram::block(basis), gram::block(core), factor, gram::writable(left));
  std::vector<double> diagonal(d);
  team.for_each(d, [&](Index a, int) {
    Matrix row = zeros(d - a, 1), weights(count, 1);
    for (Index k = 0; k < count; ++k) weights(k, 0) = left(a, k);
    kernels::dense().add_product(gram::part(gram::block(basis), a, 0, d - a, count),
                                 gram::block(weights), 1, gram::writable(row));
    diagonal[a] = row(0, 0);
    for (Index b = a + 1; b < d; ++b) partials[pair_place(a, b, d)].value += row(b - a, 0);
  });
  return diagonal;
}

void clear_pattern(std::vector<Partial>& partials, Matrix basis, const Team& team) {
  orthonormalize(basis);
  const auto unless_edge = [](Partial partial) {
    return std::abs(score(partial)) < kEdge ? partial.value : 0;
  };
  for (int fit = 0; fit < kFits; ++fit) {
    add_pattern(partials, basis, project(partials, basis, unless_edge, team), -1, team);
  }
}

}  // namespace grank::inference
