// Takes the tests and intervals through the sanitizers, on several threads.
#include <algorithm>
#include <cmath>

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

TEST(a_common_factor_behind_coarse_columns_makes_few_edges) {
  constexpr Index kRows = 120, kColumns = 24;
  Vector values = gaussian(kRows * kColumns, 6);
  const Vector factor = gaussian(kRows, 7);
  for (Index i = 0; i < kRows * kColumns; ++i)
    values[i] = std::round(values[i] + factor[i % kRows]);
  const PairTests tests =
      edge_tests(MatrixView::column_major(values.data(), kRows, kColumns), {}, 0.05, {3, {}});
  CHECK(std::ranges::any_of(tests.notes,
                            [](const auto& note) { return note.starts_with("Factors"); }));
  CHECK(tests.notes.back().starts_with("Ties"));
  CHECK(tests.q_value[5] > 0.1);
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
