#include <algorithm>
#include <limits>

#include "check.hpp"
#include "rank/ranking.hpp"
#include "samples.hpp"

namespace grank::testing {
namespace {

using Limits = std::numeric_limits<double>;
using Key = double (*)(double noise, double place);

constexpr Key kAwkwardKeys[] = {
    [](double z, double) { return z; },
    [](double, double) { return 3.0; },
    [](double, double i) { return i; },
    [](double, double i) { return -i; },
    [](double z, double) { return std::round(z); },  // Has zeros of both signs.
    [](double z, double) { return std::max(z - 1, 0.0); },
    [](double z, double) { return 1 / z; },
    [](double z, double) { return std::exp(100 * z); },
    [](double z, double i) { return i == 1 ? 1e289 : z; },
    [](double z, double) { return std::round(z) + 1e-13 * z; },
    [](double z, double) { return 1 + std::round(20 * z) * Limits::epsilon(); },
    [](double z, double) { return std::round(50 * z) * Limits::denorm_min(); },
    [](double z, double) { return std::tanh(z) * Limits::max(); },
    [](double z, double i) { return std::copysign(std::exp2(std::fmod(i, 2000) - 1000), z); },
};

Vector make_keys(Key key, Index n) {
  Vector keys = gaussian(n, 1);
  for (Index i = 0; i < n; ++i) keys[i] = key(keys[i], static_cast<double>(i));
  return keys;
}

bool sorts(const rank::Ranking& ranking, const Vector& keys) {
  Vector expected = keys;
  std::sort(expected.begin(), expected.end());
  std::vector<char> seen(keys.size());
  for (Index p = 0; p < ranking.size(); ++p) {
    const rank::Row row = ranking.order()[p];
    if (ranking.values()[p] != expected[p] || keys.at(row) != expected[p] || seen[row] != 0) {
      return false;
    }
    seen[row] = 1;
  }
  return true;
}

TEST(sort_equals_std_sort) {
  for (const Index n : {Index{2}, Index{3}, Index{17}, Index{25}, Index{1025}, kernels::kSortLeaf,
                        kernels::kSortLeaf + 1}) {
    rank::Ranking ranking(n);
    for (const Key key : kAwkwardKeys) {
      const Vector keys = make_keys(key, n);
      ranking.sort(keys.data());
      CHECK(sorts(ranking, keys));
    }
  }
}

TEST(resort_is_right_however_stale_the_order) {
  constexpr Index kRows = 3000;
  const Vector start = gaussian(kRows, 1), noise = gaussian(kRows, 2);
  rank::Ranking ranking(kRows);
  for (const double change : {0.0, 1e-4, 1e-3, 1e-2, 10.0}) {
    ranking.sort(start.data());
    Vector keys = start;
    for (Index i = 0; i < kRows; ++i) keys[i] += change * noise[i];
    ranking.resort(keys.data());
    CHECK(sorts(ranking, keys));
  }
}

}  // namespace
}  // namespace grank::testing
