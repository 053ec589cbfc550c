#include "refine/prior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/normal.hpp"

namespace grank::refine {
namespace {

constexpr int kSteps = 7;
constexpr double kBorrowedPairs = 100;
constexpr double kStartingDegree = 5;

}  // namespace

Prior::Prior(double rows, Index nodes)
    : components_{{0, 0, 1}},

      bar_(std::sqrt(2 * std::log(std::max(1.0, static_cast<double>(nodes) / 30)))) {
  const double error = 1 / std::sqrt(rows);
  for (double centre = 1.5 * error; centre < 1.2;) {
    const double gap = std::max(error, 0.3 * centre);
    components_.push_back({centre, gap * gap / 4, 0});
    centre += gap;
  }
  // One imagined pair keeps every weight above 0.
  imagined_.assign(components_.size(), 1 / static_cast<double>(components_.size()));
  const double share = std::min(1.0, kStartingDegree / static_cast<double>(nodes));
  for (std::size_t k = 1; k < components_.size(); ++k) {
    components_[k].weight = share / static_cast<double>(components_.size() - 1);
  }
}

void Prior::lean_on(const Prior& other) {
  for (std::size_t k = 0; k < components_.size(); ++k) {
    imagined_[k] = kBorrowedPairs * other.components_[k].weight;
  }
}

std::vector<Posterior> Prior::learn(const std::vector<Measurement>& measured, double pairs,
                                    const Team& team) {
  if (measured.empty()) return {};
  const Evidence evidence = weigh(measured, team);
  fit_weights(measured, evidence, pairs);
  const std::size_t size = components_.size();
  std::vector<Posterior> posteriors;
  posteriors.reserve(measured.size());
  for (std::size_t m = 0; m < measured.size(); ++m) {
    double edge = 0, moment = 0;
    for (std::size_t k = 1; k < size; ++k) {
      edge += components_[k].weight * evidence.density[m * size + k];
      moment += components_[k].weight * evidence.moment[m * size + k];
    }
    const double total = edge + components_[0].weight * evidence.density[m * size];
    posteriors.push_back({std::copysign(moment / total, measured[m].value), edge / total});
  }
  return posteriors;
}

Prior::Evidence Prior::weigh(const std::vector<Measurement>& measured, const Team& team) const {
  const Index size = std::ssize(components_), count = std::ssize(measured);
  Evidence evidence{std::vector<double>(count * size), std::vector<double>(count * size)};
  const auto bell = [](double square) { return square < 100 ? std::exp(-square / 2) : 0; };
  team.for_ranges(count, 20 * size, [&](Index first, Index last) {
    for (Index m = first; m < last; ++m) {
      const double x = std::abs(measured[m].value), noise = measured[m].variance;
      for (Index k = 0; k < size; ++k) {
        const auto [centre, variance, weight] = components_[k];
        const double precision = 1 / (noise + variance), root = std::sqrt(precision);
        const double near = root * bell((x - centre) * (x - centre) * precision);
        const double far = root * bell((x + centre) * (x + centre) * precision);
        // The tiny term covers a value that lies between components, with almost no noise.
        evidence.density[m * size + k] = near + far + 1e-100;
        evidence.moment[m * size + k] =
            precision * ((near + far) * variance * x + (near - far) * noise * centre) + 1e-100 * x;
      }
    }
  });
  return evidence;
}

/// EM, with the values within the bar censored.
void Prior::fit_weights(const std::vector<Measurement>& measured, const Evidence& evidence,
                        double pairs) {
  const std::size_t size = components_.size();
  std::vector<const double*> seen;
  double precision = 0;
  for (std::size_t m = 0; m < measured.size(); ++m) {
    const auto [value, variance] = measured[m];
    if (value * value >= bar_ * bar_ * variance) seen.push_back(&evidence.density[m * size]);
    precision += 1 / variance;
  }
  const double noise = static_cast<double>(measured.size()) / precision;
  const double limit = bar_ * std::sqrt(noise);
  std::vector<double> within;
  for (const auto [centre, variance, weight] : components_) {
    const double sd = std::sqrt(noise + variance);
    within.push_back(normal_tail((centre - limit) / sd) - normal_tail((centre + limit) / sd));
  }
  const double all = std::reduce(imagined_.begin(), imagined_.end(), pairs);
  for (int step = 0; step < kSteps; ++step) {
    std::vector<double> pulls(size);
    const auto add = [&](const double* density, double count) {
      double total = 0;
      for (std::size_t k = 0; k < size; ++k) total += components_[k].weight * density[k];
      for (std::size_t k = 0; k < size; ++k) pulls[k] += density[k] * (count / total);
    };
    for (const double* density : seen) add(density, 1);
    if (bar_ > 0) add(within.data(), pairs - static_cast<double>(seen.size()));
    for (std::size_t k = 0; k < size; ++k) {
      double& weight = components_[k].weight;
      weight = (weight * pulls[k] + imagined_[k]) / all;
    }
  }
}

}  // namespace grank::refine
