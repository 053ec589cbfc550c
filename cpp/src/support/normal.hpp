// The standard normal distribution.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace grank {

inline double normal_density(double z) {
  return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

/// P(Z > z).
inline double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

/// The z with P(Z <= z) = p: Abramowitz & Stegun 26.2.22, then Halley's method.
inline double normal_quantile(double p) {
  const double tail = std::min(p, 1 - p);
  const double t = std::sqrt(-2 * std::log(tail));
  double z = t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t));
  for (int step = 0; step < 3; ++step) {
    const double newton = (normal_tail(z) - tail) / normal_density(z);
    z += newton / (1 - z * newton / 2);
  }
  return p < 0.5 ? -z : z;
}

}  // namespace grank
