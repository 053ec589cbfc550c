#include "prepare/row_order.hpp"

#include <algorithm>
#include <cmath>

#include "gram/products.hpp"
#include "kernels/vectors.hpp"
#include "rank/ranking.hpp"
#include "support/gather.hpp"
#include "support/random.hpp"

namespace grank::prepare {
namespace {

constexpr Index kStrip = 512;

/// sum_j (z^2 + a_j z + b_j |z|), where a_j changes sign with column j and b_j does not.
std::vector<double> marginal_keys(const Matrix& values, const Team& team) {
  const Index n = values.rows(), d = values.cols();
  std::vector<double> odd(d), even(d), keys(n);
  team.for_ranges(d, n, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      const auto mean_distance = [&](double from) {
        return kernels::vectors().moments(values.column(j), n, from, 1).absolutes /
               static_cast<double>(n);
      };
      const double above = mean_distance(0.6180339887), below = mean_distance(-0.6180339887);
      odd[j] = above - below;
      even[j] = above + below;
    }
  });
  team.for_ranges((n + kStrip - 1) / kStrip, kStrip * d, [&](Index first, Index last) {
    double* __restrict out = keys.data();
    for (Index j = 0; j < d; ++j) {
      const double* __restrict z = values.column(j);
      const double a = odd[j], b = even[j];
      for (Index k = first * kStrip; k < std::min(n, last * kStrip); ++k) {
        out[k] += z[k] * (z[k] + a) + b * std::abs(z[k]);
      }
    }
  });
  return keys;
}

/// Whether different rows share a key far more often than chance has it, as they do where columns
/// are symmetric or have the same values.
bool confuses_rows(const Matrix& values, const rank::Ranking& keys) {
  constexpr double kTolerance = 1e-10;
  constexpr Index kMostCompared = 2000;
  const Index n = values.rows();
  std::vector<Index> ties;
  for (Index p = 1; p < n; ++p) {
    if (keys.values()[p] - keys.values()[p - 1] <= kTolerance * keys.values()[p]) ties.push_back(p);
  }
  const Index stride = 1 + std::ssize(ties) / kMostCompared;
  Index confused = 0;
  for (Index t = 0; t < std::ssize(ties); t += stride) {
    const auto a = keys.order()[ties[t]], b = keys.order()[ties[t] - 1];
    Index j = 0;
    while (j < values.cols() && values(a, j) == values(b, j)) ++j;
    if (j < values.cols()) confused += stride;
  }
  const double by_chance = kTolerance * rank::pair_count(n) * std::sqrt(values.cols());
  return static_cast<double>(confused) > 20 * by_chance;
}

/// Adds z'f(R)z for the correlations R and an odd f, and then z'v for a mean v of the rows that is
/// weighted by their keys. The second tells a row from its negative.
void add_joint_keys(const Matrix& values, std::vector<double>& keys, const Team& team) {
  constexpr Index kWidth = 64;
  const Index n = values.rows(), d = values.cols();
  const auto z = gram::block(values);
  const Index blocks = (d + kWidth - 1) / kWidth;
  Matrix parts = zeros(n, blocks);
  team.for_each(blocks, [&](Index block, int) {
    const Index first = block * kWidth, width = std::min(kWidth, d - first);
    Matrix form = zeros(d, width);
    kernels::dense().add_cross_product(z, gram::part(z, 0, first, n, width),
                                       1 / static_cast<double>(n), gram::writable(form));
    for (Index j = 0; j < width; ++j) {
      for (Index i = 0; i < d; ++i) form(i, j) *= 1 + std::sqrt(std::abs(form(i, j)));
    }
    for (Index start = 0; start < n; start += kStrip) {
      const Index rows = std::min(kStrip, n - start);
      Matrix mapped = zeros(rows, width);
      kernels::dense().add_product(gram::part(z, start, 0, rows, d), gram::block(form), 1,
                                   gram::writable(mapped));
      for (Index j = 0; j < width; ++j) {
        for (Index k = 0; k < rows; ++k) {
          parts(start + k, block) += mapped(k, j) * values(start + k, first + j);
        }
      }
    }
  });
  std::vector<double> weights(n);
  for (Index k = 0; k < n; ++k) {
    for (Index block = 0; block < blocks; ++block) keys[k] += parts(k, block);
    weights[k] = std::sin(keys[k]) / static_cast<double>(n);
  }
  for (Index j = 0; j < d; ++j) {
    const double mean = kernels::dot(values.column(j), weights.data(), n);
    for (Index k = 0; k < n; ++k) keys[k] += mean * values(k, j);
  }
}

}  // namespace

std::vector<kernels::Row> canonical_order(const Matrix& values, std::uint64_t seed,
                                          const Team& team) {
  const Index n = values.rows();
  std::vector<double> keys = marginal_keys(values, team);
  rank::Ranking ranking(n);
  ranking.sort(keys.data());
  if (confuses_rows(values, ranking)) {
    add_joint_keys(values, keys, team);
    ranking.sort(keys.data());
  }
  std::vector<kernels::Row> order(ranking.order(), ranking.order() + n);
  Random(seed, Purpose::row_order).shuffle(order.data(), n);
  return order;
}

void take_rows(Matrix& values, const std::vector<kernels::Row>& rows, const Team& team) {
  const Index n = values.rows();
  std::vector<Buffer<double>> copies(team.size());
  const Index group = 1 + 50'000 / n;
  team.for_each((values.cols() + group - 1) / group, [&](Index task, int worker) {
    if (copies[worker].data() == nullptr) copies[worker] = Buffer<double>(n);
    double* copy = copies[worker].data();
    for (Index j = task * group; j < std::min(values.cols(), (task + 1) * group); ++j) {
      double* column = values.column(j);
      std::copy_n(column, n, copy);
      gather(copy, rows.data(), std::ssize(rows), column);
    }
  });
  values.keep_rows(std::ssize(rows));
}

}  // namespace grank::prepare
