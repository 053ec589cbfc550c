// Takes the tests and intervals through the sanitizers, on several threads.
#include <algorithm>

#include "check.hpp"
#include "grank/grank.hpp"
#include "samples.hpp"

namespace grank::testing {
namespace {

constexpr Index kLength = 3001, kNodes = 5;

MatrixView as_table(const Vector& values) {
  return MatrixView::column_major(values.data(), kLength, kNodes);
}

bool starts_with_the_chain(const PairTests& tests) {
  for (Index e = 0; e < kNodes - 1; ++e) {
    if (tests.target[e] != tests.source[e] + 1 || tests.q_value[e] > 1e-6) return false;
  }
  return true;
}

TEST(the_links_of_a_chain_are_the_most_significant) {
  const Vector linked = chain(kLength, kNodes, 1), noise = gaussian(kLength * kNodes, 2);
  CHECK(starts_with_the_chain(edge_tests(as_table(linked), {}, 0.05, {3, {}})));
  CHECK(starts_with_the_chain(compare(as_table(linked), as_table(noise), {}, {}, {3, {}})));
}

TEST(every_subsample_finds_the_links_of_a_chain) {
  FitOptions options;
  options.method = RankLasso{0.1, 1.01, 100};
  const Vector values = chain(kLength, kNodes, 3);
  const EdgeCounts counts = stability(as_table(values), options, 4, Agreement::both, {3, {}});
  CHECK(std::ranges::count(counts.count, 4) >= kNodes - 1);
}

TEST(simultaneous_bounds_tell_a_chain_from_noise) {
  const Vector linked = chain(kLength, kNodes, 4), noise = gaussian(kLength * kNodes, 5);
  CHECK(simultaneous::correlation_intervals(as_table(linked)).lower[1] > 0);
  CHECK(simultaneous::covariance_intervals(as_table(noise)).thresholded[1] == 0);
  CHECK(!simultaneous::test_graph(as_table(noise), {}).rejected);
  CHECK(simultaneous::select_graph(as_table(noise)).selected == 0);
}

}  // namespace
}  // namespace grank::testing
