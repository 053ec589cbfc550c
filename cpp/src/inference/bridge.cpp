#include "inference/bridge.hpp"

#include <algorithm>
#include <cmath>

namespace grank::inference {

Bridge::Bridge(const prepare::Table& table, Index a, Index b)
    : a_(table.hermite.column(a)),
      b_(table.hermite.column(b)),
      terms_(table.hermite.rows()),
      least_slope_(4 * (1 - a_[0] * b_[0]) / static_cast<double>(table.rows())) {}

Bridge::Point Bridge::at(double latent) const {
  double sum = 0, slope = 0, power = 1;
  for (Index k = 0; k < terms_ && std::abs(power) > 1e-12; ++k) {
    const double term = a_[k] * b_[k] * power;
    sum += term;
    slope += static_cast<double>(k + 1) * term;
    power *= latent;
  }
  return {(sum + least_slope_) * latent, std::max(slope, 0.0) + least_slope_};
}

double Bridge::latent(double coded) const {
  double high = std::max(std::abs(coded), 0.99), low = -high, value = coded;
  for (int step = 0; step < 60; ++step) {
    const Point point = at(value);
    const double newton = value - (point.coded - coded) / point.slope;
    if (std::abs(newton - value) < 1e-10) break;
    (point.coded < coded ? low : high) = value;
    value = low < newton && newton < high ? newton : (low + high) / 2;
  }
  return value;
}

}  // namespace grank::inference
