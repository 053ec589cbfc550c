#include "prepare/whiten.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/vectors.hpp"
#include "prepare/serial.hpp"

namespace grank::prepare {
namespace {

constexpr Index kMostOrder = 8;
constexpr Index kMostLag = 16;

/// The best linear prediction of a value from the `coef.size()` before it.
struct Predictor {
  std::vector<double> coef;
  double variance = 1;
};

/// Row h - 1 holds lag h. They come from squared differences, which stay right near a unit root.
Matrix autocorrelations(const Matrix& values, Index lags, const Team& team) {
  const Index n = values.rows();
  Matrix out(lags, values.cols());
  for_each_column(values, team, [&](Index j) {
    const double* z = values.column(j);
    std::vector<const double*> shifted(lags + 1);
    for (Index h = 0; h <= lags; ++h) shifted[h] = z + h;
    std::vector<double> products(lags + 1);
    kernels::vectors().dots(shifted.data(), lags + 1, z, n - lags, products.data());
    const double total = kernels::dot(z, z, n);
    double ends = 0;
    for (Index h = 1; h <= lags; ++h) {
      ends += z[h - 1] * z[h - 1] + z[n - h] * z[n - h];
      const double product = products[h] + kernels::dot(z + n - lags, z + n - lags + h, lags - h);
      const double squares = (2 * total - ends - 2 * product) / static_cast<double>(n - h);
      out(h - 1, j) = 1 - squares * static_cast<double>(n - 1) / (2 * total);
    }
  });
  return out;
}

/// Levinson's recursion: the predictors of order 0, 1, ..., up to the last one that helps.
std::vector<Predictor> fit_predictors(const Draft& draft, const Team& team) {
  const Index lags = std::clamp<Index>(draft.rows() / 12, 1, kMostOrder);
  const Matrix own = autocorrelations(draft.values, lags, team);
  const std::vector<Index> keys = sort_keys(draft.values);
  std::vector<double> pooled(lags);
  for (Index j = 0; j < draft.cols(); ++j) {
    if (std::ranges::count(keys, j) > 0) continue;
    for (Index h = 0; h < lags; ++h)
      pooled[h] += own(h, j) / static_cast<double>(draft.cols() - std::ssize(keys));
  }
  std::vector<Predictor> predictors(1);
  Index order = 1;
  const double least = std::max(0.05, 1 / std::sqrt(static_cast<double>(draft.rows())));
  for (Index p = 0; p < lags; ++p) {
    const Predictor last = predictors.back();
    double partial = pooled[p];
    for (Index i = 0; i < p; ++i) partial -= last.coef[i] * pooled[p - 1 - i];
    partial = std::clamp(partial / last.variance, -0.9999, 0.9999);
    Predictor next{last.coef, last.variance * (1 - partial * partial)};
    for (Index i = 0; i < p; ++i) next.coef[i] -= partial * last.coef[p - 1 - i];
    next.coef.push_back(partial);
    predictors.push_back(next);
    if (std::abs(partial) > least) order = p + 1;
    if (std::abs(partial) == 0.9999) break;
  }
  predictors.resize(order + 1);
  return predictors;
}

/// A hole left at the mean would look like two large innovations.
void interpolate_holes(Draft& draft, const Team& team) {
  const Index n = draft.rows();
  const Matrix own = autocorrelations(draft.values, 1, team);
  for_each_column(draft.values, team, [&](Index j) {
    double* z = draft.values.column(j);
    const double known = 1 - static_cast<double>(draft.holes[j].size()) / static_cast<double>(n);
    const double rho = std::clamp(own(0, j) / known, -1.0, 1.0);
    for (int sweep = 0; sweep < 20; ++sweep) {
      for (const Row k : draft.holes[j]) {
        z[k] = k == 0       ? rho * z[1]
               : k == n - 1 ? rho * z[k - 1]
                            : rho / (1 + rho * rho) * (z[k - 1] + z[k + 1]);
      }
    }
  });
}

/// The first rows have a shorter past, and take the predictor of their own order.
void filter(double* z, Index n, const std::vector<Predictor>& predictors) {
  const Predictor& full = predictors.back();
  const Index order = std::ssize(full.coef);
  const std::vector<double> past(z, z + n);
  std::vector<const double*> shifted(order);
  for (Index i = 0; i < order; ++i) shifted[i] = past.data() + order - 1 - i;
  kernels::vectors().subtract(z + order, shifted.data(), full.coef.data(), order, n - order,
                              z + order);
  for (Index k = 0; k < order; ++k) {
    for (Index i = 0; i < k; ++i) z[k] -= predictors[k].coef[i] * past[k - 1 - i];
    z[k] *= std::sqrt(full.variance / predictors[k].variance);
  }
  standardize(z, n);
}

/// Bartlett's 1 + 2 sum rho(h)^2, over the lags that stand out of the noise, with a geometric tail.
double bartlett_factor(const double* rho, Index lags, Index n) {
  const double noise = 1 / static_cast<double>(n);
  double sum = 0;
  for (Index h = 0; h < lags; ++h) sum += rho[h] * rho[h] - noise;
  const double last = rho[lags - 1] * rho[lags - 1];
  const double decay = std::pow(std::min(last, 1.0), 1 / static_cast<double>(lags));
  if (last > 9 * noise) sum += last * decay / (1 - decay + noise);
  return std::clamp(1 + 2 * sum, 1.0, std::max(1.0, static_cast<double>(n) / 3));
}

}  // namespace

void whiten(Draft& draft, const Team& team) {
  const Index n = draft.rows();
  if (draft.has_holes()) interpolate_holes(draft, team);
  const std::vector<Predictor> predictors = fit_predictors(draft, team);
  for_each_column(draft.values, team,
                  [&](Index j) { filter(draft.values.column(j), n, predictors); });
  const Index lags = std::clamp<Index>(n / 20, 1, kMostLag);
  const Matrix left = autocorrelations(draft.values, lags, team);
  for (Index j = 0; j < draft.cols(); ++j)
    draft.inflation.push_back(bartlett_factor(left.column(j), lags, n));
  draft.notes.push_back(text("Serial rows: the lag-1 autocorrelation is ", predictors[1].coef[0],
                             ", so all columns passed through one AR(", predictors.size() - 1,
                             ") filter, and the penalty allows for the dependence that is left. "
                             "If their order means nothing, turn off the serial safeguard."));
}

}  // namespace grank::prepare
