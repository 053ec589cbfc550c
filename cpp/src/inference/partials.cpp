#include "inference/partials.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "gram/products.hpp"
#include "inference/tails.hpp"
#include "kernels/vectors.hpp"

namespace grank::inference {
namespace {

/// Keeps a set of columns definite where some of them are collinear.
constexpr double kJitter = 1e-12;
/// For each entry of a d x d matrix: four such matrices, the tests, and a copy of those.
constexpr double kBytes = 110;

/// The lower Cholesky factor of the correlations among `nodes`, in the corner of `space`.
kernels::Block<const double> factorise(const Matrix& correlations, const std::vector<Index>& nodes,
                                       Matrix& space) {
  const Index size = std::ssize(nodes);
  for (Index c = 0; c < size; ++c) {
    const double* column = correlations.column(nodes[c]);
    space(c, c) = 1 + kJitter;
    for (Index r = c + 1; r < size; ++r) space(r, c) = column[nodes[r]];
  }
  if (!kernels::dense().cholesky(gram::part(gram::writable(space), 0, 0, size, size))) {
    throw SolverError("the neighbours of a pair of columns are too close to collinear");
  }
  return gram::part(gram::block(space), 0, 0, size, size);
}

/// Column j holds the weights that make the least-squares residual of column j, with a mean square
/// of 1: its column of the inverse of the correlations among it and its neighbours, rescaled.
Matrix residual_weights(const Matrix& correlations, const Neighbourhoods& given, const Team& team) {
  const Index d = correlations.cols();
  Matrix weights = zeros(d, d);
  if (given.empty()) {
    constexpr Index kWidth = 64;
    std::vector<Index> all(d);
    std::iota(all.begin(), all.end(), 0);
    Matrix space(d, d);
    const auto factor = factorise(correlations, all, space);
    for (Index j = 0; j < d; ++j) weights(j, j) = 1;
    team.for_each((d + kWidth - 1) / kWidth, [&](Index task, int) {
      const Index first = task * kWidth, width = std::min(kWidth, d - first);
      kernels::dense().cholesky_solve(factor,
                                      gram::part(gram::writable(weights), 0, first, d, width));
    });
  } else {
    team.for_each(d, [&](Index j, int) {
      std::vector<Index> nodes = given[j];
      nodes.push_back(j);
      const Index size = std::ssize(nodes);
      Matrix space(size, size), column = zeros(size, 1);
      column(size - 1, 0) = 1;
      kernels::dense().cholesky_solve(factorise(correlations, nodes, space),
                                      gram::writable(column));
      for (Index k = 0; k < size; ++k) weights(nodes[k], j) = column(k, 0);
    });
  }
  for (Index j = 0; j < d; ++j) {
    kernels::vectors().rescale(weights.column(j), d, 0, 1 / std::sqrt(weights(j, j)));
  }
  return weights;
}

/// One thread's room for conditioning a pair on the neighbours of its ends.
class Conditioner {
 public:
  Conditioner(const Matrix& correlations, const Neighbourhoods& given)
      : correlations_(correlations), given_(given) {
    Index most = 0;
    for (const auto& neighbours : given) most = std::max(most, std::ssize(neighbours));
    space_ = Matrix(2 * most + 2, 2 * most + 2);
  }

  /// With a and b last, the factor's last corner is that of their residuals' covariance.
  double partial_correlation(Index a, Index b) {
    list_nodes(given_, a, b, nodes_);
    factorise(correlations_, nodes_, space_);
    const Index last = std::ssize(nodes_) - 1;
    const double shared = space_(last, last - 1), own = space_(last, last);
    return shared / std::sqrt(shared * shared + own * own);
  }

  /// The number of columns that the latest pair was conditioned on.
  Index conditions() const { return std::ssize(nodes_) - 2; }

 private:
  const Matrix& correlations_;
  const Neighbourhoods& given_;
  Matrix space_;
  std::vector<Index> nodes_;
};

/// The number of independent rows that the products of columns a and b are worth.
double effective_rows(const prepare::Table& table, Index a, Index b) {
  if (table.inflation.empty()) return table.effective_rows;
  return table.free_rows / (1 + std::sqrt((table.inflation[a] - 1) * (table.inflation[b] - 1)));
}

}  // namespace

std::vector<Index> strongest(SparseVector evidence, Index most) {
  std::vector<Index> chosen(std::min(most, std::ssize(evidence)));
  std::ranges::partial_sort(evidence, evidence.begin() + std::ssize(chosen), {},
                            [](Entry entry) { return std::pair(-entry.value, entry.index); });
  for (Index k = 0; k < std::ssize(chosen); ++k) chosen[k] = evidence[k].index;
  std::ranges::sort(chosen);
  return chosen;
}

void list_nodes(const Neighbourhoods& given, Index a, Index b, std::vector<Index>& nodes) {
  nodes.clear();
  std::ranges::set_union(given[a], given[b], std::back_inserter(nodes));
  std::erase_if(nodes, [&](Index i) { return i == a || i == b; });
  nodes.insert(nodes.end(), {a, b});
}

double observed_share(const prepare::Table& table, Index a, Index b) {
  if (table.imputed.empty()) return 1;
  std::vector<kernels::Row> either;
  std::ranges::set_union(table.imputed[a], table.imputed[b], std::back_inserter(either));
  return 1 - static_cast<double>(either.size()) / static_cast<double>(table.rows());
}

Sample::Sample(MatrixView x, const DataOptions& options, const Team& team, bool measures_levels) {
  const auto d = static_cast<double>(x.cols);
  require_memory(kBytes * d * d, text("A test for each pair of ", x.cols, " columns"),
                 "Use fewer columns, or stability, which lists only the edges that it finds.");
  table = prepare::prepare_table(x, options, team, measures_levels);
  correlations = gram::second_moments(gram::block(table.values), team);
}

std::vector<Partial> partial_correlations(const Sample& sample, const Neighbourhoods& given,
                                          const Team& team) {
  const Index d = sample.table.cols();
  const Matrix weights = residual_weights(sample.correlations, given, team);
  const Matrix tails = variance_factors(sample.table.values, weights, team.stage(0.3));
  // Choosing the neighbours from the same rows adds to the variance, by a share of order log d / n.
  const double selection =
      given.empty() ? 1 : 1 + std::log(static_cast<double>(d)) / sample.table.effective_rows;
  std::vector<Partial> partials(d * (d - 1) / 2);
  team.for_each(d - 1, [&](Index a, int) {
    Conditioner conditioner(sample.correlations, given);
    Partial* out = &partials[pair_place(a, a + 1, d)];
    for (Index b = a + 1; b < d; ++b) {
      team.throw_if_cancelled();
      const double value =
          given.empty() ? -weights(b, a) / weights(b, b) : conditioner.partial_correlation(a, b);
      const Index conditions = given.empty() ? d - 2 : conditioner.conditions();
      const double rows = observed_share(sample.table, a, b) * effective_rows(sample.table, a, b) -
                          static_cast<double>(conditions);
      *out++ = {std::clamp(value, -kLargestPartial, kLargestPartial),
                std::max(rows - 2.5, 0.0) / (selection * tails(b, a))};
    }
    team.advance(0.7 * static_cast<double>(d - 1 - a) / static_cast<double>(partials.size()));
  });
  return partials;
}

}  // namespace grank::inference
