#include "rank/curvature.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/cross_products.hpp"
#include "support/gather.hpp"

namespace grank::rank {
namespace {

constexpr Index kBlock = 12;
constexpr Index kChunk = 40 * kBlock;
constexpr Index kStrip = 6;  // Of columns, in which the lower triangle is summed.

/// Writes a column's values at these rows, centred and scaled block by block.
void gather_centred(const double* column, const Row* rows, Index count, const double* roots,
                    double* out) {
  gather(column, rows, count, out);
  const auto centre = [](double* __restrict block, Index size, double root) {
    const double mean = std::reduce(block, block + size) * (1 / static_cast<double>(size));
    for (Index p = 0; p < size; ++p) block[p] = (block[p] - mean) * root;
  };
  Index first = 0;
  for (; first + kBlock <= count; first += kBlock) centre(out + first, kBlock, *roots++);
  if (first < count) centre(out + first, count - first, *roots);
}

}  // namespace

void Curvature::assume_independence(const Subproblem& problem, double density) {
  size_ = problem.size();
  if (variables_ != problem.variables) {
    variables_ = problem.variables;
    correlations_.resize(size_ * size_);
    for (Index b = 0; b < size_; ++b) {
      const double* column = problem.design->correlations().column(variables_[b]);
      for (Index a = 0; a < size_; ++a) correlations_[b * size_ + a] = column[variables_[a]];
    }
  }
  hessian_ = correlations_;
  kernels::vectors().rescale(hessian_.data(), size_ * size_, 0, 4 * density);
}

double Curvature::update(const std::vector<double>& step, const std::vector<double>& change) {
  std::vector<double> expected(size_);
  for (Index i = 0; i < size_; ++i)
    expected[i] = kernels::dot(&hessian_[i * size_], step.data(), size_);
  const double modelled = kernels::dot(expected.data(), step.data(), size_);
  const double met = kernels::dot(change.data(), step.data(), size_);
  if (!(met > 0 && modelled > 0)) return 0;
  for (Index b = 0; b < size_; ++b) {
    const double gain = change[b] / met, loss = expected[b] / modelled;
    for (Index a = 0; a < size_; ++a)
      hessian_[b * size_ + a] += gain * change[a] - loss * expected[a];
  }
  return met / modelled;
}

/// Sums the products of weighted, centred columns, which fill(start, count) leaves in gathered_
/// for one chunk of rows after another.
template <class Fill>
void Curvature::sum_products(const Subproblem& problem, double least_diagonal, const Team& team,
                             const Fill& fill) {
  const Index n = problem.rows();
  size_ = problem.size();
  hessian_.assign(size_ * size_, 0);
  gathered_.resize(std::min(n, kChunk) * size_);
  for (Index start = 0; start < n; start += kChunk) {
    team.throw_if_cancelled();
    const Index count = std::min(kChunk, n - start);
    fill(start, count);
    for (Index j = 0; j < size_; j += kStrip) {
      const Index height = size_ - j, width = std::min(kStrip, height);
      const double* columns = &gathered_[j * count];
      kernels::cross_products().add({columns, count, height, count}, {columns, count, width, count},
                                    4 / static_cast<double>(n),
                                    {&hessian_[j * size_ + j], height, width, size_});
    }
  }
  for (Index j = 0; j < size_; ++j) {
    for (Index i = 0; i < j; ++i) hessian_[j * size_ + i] = hessian_[i * size_ + j];
    // A column that is constant where the weight lies still needs a finite step.
    double& diagonal = hessian_[j * size_ + j];
    diagonal = std::max(diagonal * (1 + 1e-12), least_diagonal);
  }
}

void Curvature::weigh(const Subproblem& problem, const double* densities, const Team& team) {
  const Index n = problem.rows();
  const double total = std::reduce(densities, densities + n);
  std::vector<double> sums;
  problem.correlate(densities, sums);
  sum_products(problem, 1e-4 * total / static_cast<double>(n), team, [&](Index start, Index count) {
    roots_.resize(count);
    for (Index p = 0; p < count; ++p) roots_[p] = std::sqrt(densities[start + p]);
    for (Index i = 0; i < size_; ++i) {
      const double centre = sums[i] / total;
      const double* column = problem.columns[i] + start;
      double* __restrict out = &gathered_[i * count];
      for (Index p = 0; p < count; ++p) out[p] = (column[p] - centre) * roots_[p];
    }
  });
}

void Curvature::measure(const Subproblem& problem, const Ranking& ranking, double narrowest,
                        const Team& team) {
  const Index n = problem.rows();
  const double least = 1e-4 / std::max(ranking.loss(), narrowest);
  sum_products(problem, least, team, [&](Index start, Index count) {
    const double* values = ranking.values() + start;
    roots_.clear();
    for (Index first = 0; first < count; first += kBlock) {
      const Index rows = std::min(kBlock, count - first);
      const double width = std::max(values[first + rows - 1] - values[first], narrowest);
      roots_.push_back(std::sqrt(spacing_density(rows, n, width) * kBlock / (kBlock - 1)));
    }
    for (Index i = 0; i < size_; ++i) {
      gather_centred(problem.columns[i], ranking.order() + start, count, roots_.data(),
                     &gathered_[i * count]);
    }
  });
}

}  // namespace grank::rank
