#include "gram/kappa.hpp"

#include <cmath>
#include <numbers>

#include "support/chi_square.hpp"
#include "support/normal.hpp"
#include "support/text.hpp"

namespace grank::gram {
namespace {

/// A bound on the probability that any interval misses.
double miss_probability(Moment moment, double kappa, double rows, Index cols) {
  const double n = rows - 1;
  const auto p = static_cast<double>(cols);
  const double small_variance = p * chi_square_tail(n, 1 - kappa);
  if (moment == Moment::correlation) {
    return p * (p - 1) * 2 * normal_tail(kappa * std::sqrt(n)) + small_variance;
  }
  const double x = std::numbers::sqrt2 * kappa;
  return p * (p - 1) * std::exp(-n / 2 * (x - std::log1p(x))) + small_variance +
         p * chi_square_tail(n, 1 + kappa);
}

}  // namespace

double least_passing(double low, double tolerance, const std::function<bool(double)>& passes) {
  double high = 2 * low;
  while (!passes(high)) {
    low = high;
    high *= 2;
  }
  while (high - low > tolerance * high) {
    const double middle = (low + high) / 2;
    (passes(middle) ? high : low) = middle;
  }
  return high;
}

double kappa(Moment moment, double rows, Index cols, double alpha) {
  if (!(alpha > 0 && alpha < 1)) {
    throw InputError(text("alpha must be between 0 and 1, not ", alpha));
  }
  // Half a standard error misses more often than not, for two columns already.
  return least_passing(0.5 / std::sqrt(rows), 1e-13, [&](double kappa) {
    return miss_probability(moment, kappa, rows, cols) <= alpha;
  });
}

double rows_for_kappa(Moment moment, double kappa, Index cols, double alpha) {
  return std::ceil(least_passing(
      5, 1e-3, [&](double rows) { return miss_probability(moment, kappa, rows, cols) <= alpha; }));
}

}  // namespace grank::gram
