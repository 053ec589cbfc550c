#include "inference/tails.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "gram/products.hpp"
#include "kernels/vectors.hpp"

namespace grank::inference {
namespace {

constexpr Index kWidth = 64;
constexpr Index kDepth = 512;

Matrix product(const Matrix& values, const Matrix& weights, const Team& team) {
  const Index n = values.rows(), d = values.cols();
  const Index strips = (n + kDepth - 1) / kDepth, tasks = strips * ((d + kWidth - 1) / kWidth);
  Matrix out = zeros(n, d);
  team.for_each(tasks, [&](Index task, int) {
    const Index k = task % strips * kDepth, j = task / strips * kWidth;
    const Index depth = std::min(kDepth, n - k), width = std::min(kWidth, d - j);
    kernels::dense().add_product(gram::part(gram::block(values), k, 0, depth, d),
                                 gram::part(gram::block(weights), 0, j, d, width), 1,
                                 gram::part(gram::writable(out), k, j, depth, width));
    team.advance(1 / static_cast<double>(tasks));
  });
  return out;
}

/// A strip of some residuals, with its squares and cubes, and the sums of the fourth powers so far.
class Powers {
 public:
  Powers(const Matrix& residuals, Index first)
      : residuals_(residuals), first_(first), fourth_(std::min(kWidth, residuals.cols() - first)) {
    for (Matrix& power : powers_) power = Matrix(kDepth, width());
  }

  Index width() const { return std::ssize(fourth_); }
  double fourth(Index c) const { return fourth_[c]; }
  kernels::Block<const double> operator[](int exponent) const {
    return gram::block(powers_[exponent - 1]);
  }

  void load(Index row, Index depth) {
    for (Index c = 0; c < width(); ++c) {
      const double* from = residuals_.column(first_ + c) + row;
      double* square = powers_[1].column(c);
      double* cube = powers_[2].column(c);
      std::copy_n(from, depth, powers_[0].column(c));
      for (Index k = 0; k < depth; ++k) square[k] = from[k] * from[k];
      for (Index k = 0; k < depth; ++k) cube[k] = square[k] * from[k];
      fourth_[c] += kernels::dot(square, square, depth);
    }
    for (Matrix& power : powers_) power.keep_rows(depth);
  }

 private:
  const Matrix& residuals_;
  Index first_;
  std::vector<double> fourth_;
  std::array<Matrix, 3> powers_;
};

/// On Gaussian rows a factor has an SD of sqrt(8 / n). From this it stands out.
double unusual_factor(Index n) { return 1 + 3 * std::sqrt(8 / static_cast<double>(n)); }

/// The means of uv, u^2 v^2, u^3 v + u v^3 and u^4 + v^4.
struct PairMoments {
  double r, even, odd, own;

  /// The mean square of uv - k (u^2 + v^2), over (1 - r^2)^2.
  double mean_square(double k) const {
    return (even - 2 * k * odd + k * k * (own + 2 * even)) /
           std::max((1 - r * r) * (1 - r * r), 1e-12);
  }

  double factor(double unusual) const {
    const double influence = mean_square(r / 2);
    // A correlation that rests on one row fits that row, which then has no influence. The plain
    // product shows it: uv, or (u - rv)(v - ru) where each end was regressed on the other.
    const double restored = (1 + r * r) * (1 + r * r) * mean_square(r / (1 + r * r));
    const double product = std::max(even, restored) / (1 + 2 * r * r);
    return product > unusual ? std::max(influence, product) : influence;
  }
};

void measure_tile(const Matrix& residuals, Index i, Index j, Matrix& factors, const Team& team) {
  const Index n = residuals.rows();
  const double share = 1 / static_cast<double>(n);
  Powers u(residuals, i), v(residuals, j);
  Matrix plain = zeros(u.width(), v.width()), even = zeros(u.width(), v.width()),
         odd = zeros(u.width(), v.width());
  const auto add = kernels::dense().add_cross_product;
  for (Index k = 0; k < n; k += kDepth) {
    team.throw_if_cancelled();
    u.load(k, std::min(kDepth, n - k));
    v.load(k, std::min(kDepth, n - k));
    add(u[1], v[1], share, gram::writable(plain));
    add(u[2], v[2], share, gram::writable(even));
    add(u[3], v[1], share, gram::writable(odd));
    add(u[1], v[3], share, gram::writable(odd));
  }
  for (Index b = 0; b < v.width(); ++b) {
    for (Index a = 0; a < u.width(); ++a) {
      const PairMoments moments{plain(a, b), even(a, b), odd(a, b),
                                share * (u.fourth(a) + v.fourth(b))};
      factors(i + a, j + b) = moments.factor(unusual_factor(n));
    }
  }
}

/// Noise in the factors would only cost power. So a pair keeps its own where that stands out, and
/// otherwise takes the median.
void pool(Matrix& factors, Index n) {
  const Index d = factors.cols();
  std::vector<double> all;
  all.reserve(d * (d - 1) / 2);
  for (Index j = 0; j < d; ++j)
    all.insert(all.end(), factors.column(j) + j + 1, factors.column(j) + d);
  const auto middle = all.begin() + std::ssize(all) / 2;
  std::ranges::nth_element(all, middle);
  const double common = std::max(*middle, 1.0);
  const double bar = common * unusual_factor(n);
  for (Index j = 0; j < d; ++j) {
    for (Index i = j + 1; i < d; ++i) {
      if (factors(i, j) < bar) factors(i, j) = common;
    }
  }
}

}  // namespace

Matrix variance_factors(const Matrix& values, const Matrix& weights, const Team& team) {
  const Index d = values.cols();
  const Matrix residuals = product(values, weights, team.stage(0.3));
  std::vector<std::pair<Index, Index>> tiles;
  for (Index j = 0; j < d; j += kWidth) {
    for (Index i = j; i < d; i += kWidth) tiles.emplace_back(i, j);
  }
  Matrix factors(d, d);
  team.for_each(std::ssize(tiles), [&](Index task, int) {
    measure_tile(residuals, tiles[task].first, tiles[task].second, factors, team);
    team.advance(0.7 / static_cast<double>(tiles.size()));
  });
  pool(factors, values.rows());
  return factors;
}

}  // namespace grank::inference
