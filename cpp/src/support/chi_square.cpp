#include "support/chi_square.hpp"

#include <cmath>
#include <numbers>

namespace grank {
namespace {

/// x^a e^-x / Gamma(a + 1) at x = a ratio. Stirling's series lets the large terms cancel exactly.
double leading_term(double a, double ratio) {
  const double square = a * a;
  const double correction =
      (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - 1 / (1680 * square)) / square) / square) / a;
  return std::exp(a * (std::log(ratio) - (ratio - 1)) - correction) /
         std::sqrt(2 * std::numbers::pi * a);
}

/// Abramowitz & Stegun 6.5.29.
double lower_series(double a, double x) {
  double sum = 1, term = 1;
  for (int i = 1; term > 1e-16 * sum; ++i) {
    term *= x / (a + i);
    sum += term;
  }
  return sum;
}

/// Legendre's continued fraction for Gamma(a, x) e^x x^-a, by Lentz's method.
double upper_fraction(double a, double x) {
  double b = x + 1 - a, c = HUGE_VAL, d = 1 / b, value = d;
  for (int i = 1; std::abs(c * d - 1) > 1e-14; ++i) {
    const double numerator = i * (a - i);
    b += 2;
    d = 1 / (b + numerator * d);
    c = b + numerator / c;
    value *= c * d;
  }
  return value;
}

}  // namespace

double chi_square_tail(double dof, double ratio) {
  if (ratio <= 0) return 0;
  const double a = dof / 2;
  return leading_term(a, ratio) *
         (ratio < 1 ? lower_series(a, a * ratio) : a * upper_fraction(a, a * ratio));
}

}  // namespace grank
