// On the scale z = atanh(r), a correlation of Gaussian columns with nu + 2.5 rows has
// sqrt(2 nu log cosh z) almost exactly normal, also far into the tails.
#include <algorithm>
#include <cmath>

#include "grank/inference.hpp"
#include "inference/estimates.hpp"
#include "support/normal.hpp"

namespace grank {
namespace {

using inference::Partial;
using inference::Sample;

double normal_score(double z, double freedom) {
  const double sinh = std::sinh(z);
  return std::sqrt(freedom * std::log1p(sinh * sinh));
}

/// The z that has this normal score.
double reach(double score, double freedom) {
  return freedom > 0 ? std::asinh(std::sqrt(std::expm1(score * score / freedom))) : HUGE_VAL;
}

/// Lists the pairs by falling score, with their p- and q-values, and returns the place that each
/// had among the scores.
std::vector<Index> rank_pairs(const std::vector<double>& scores, Index d, PairTests& tests) {
  struct Pair {
    double score;
    Index place;
    std::int32_t a, b;
  };
  std::vector<Pair> pairs;
  pairs.reserve(scores.size());
  for (std::int32_t a = 0; a < d; ++a) {
    for (std::int32_t b = a + 1; b < d; ++b) {
      pairs.push_back({scores[pairs.size()], std::ssize(pairs), a, b});
    }
  }
  std::ranges::sort(pairs, {}, [](const Pair& pair) { return std::pair(-pair.score, pair.place); });
  std::vector<Index> places;
  for (const Pair& pair : pairs) {
    places.push_back(pair.place);
    tests.source.push_back(pair.a);
    tests.target.push_back(pair.b);
    tests.p_value.push_back(2 * normal_tail(pair.score));
  }
  const auto count = static_cast<double>(pairs.size());
  tests.q_value.resize(pairs.size());
  double least = 1;
  for (Index rank = std::ssize(pairs); rank > 0; --rank) {
    least = std::min(least, tests.p_value[rank - 1] * count / static_cast<double>(rank));
    tests.q_value[rank - 1] = least;
  }
  return places;
}

void note_untested(const std::vector<Partial>& partials, PairTests& tests) {
  const Index count = std::ranges::count(partials, 0.0, &Partial::freedom);
  if (count == 0) return;
  tests.notes.push_back(text("The rows are worth too few independent ones to test ",
                             counted(count, "pair"), ", whose p-value is 1."));
}

PairTests test_edges(const Sample& sample, double alpha, const Team& team) {
  const auto partials = inference::estimate_pairs(sample, team.stage(0.9));
  std::vector<double> scores;
  scores.reserve(partials.size());
  for (const auto [value, freedom] : partials) {
    scores.push_back(normal_score(std::atanh(value), freedom));
  }
  PairTests tests;
  const double critical = -normal_quantile(alpha / 2);
  for (const Index place : rank_pairs(scores, sample.table.cols(), tests)) {
    team.throw_if_cancelled();
    const auto [value, freedom] = partials[place];
    const double z = std::atanh(value), margin = reach(critical, freedom);
    // An edge that the imputation missed shows only in the rows that hold both its ends.
    const std::size_t row = tests.estimate.size();
    const double shown = std::max(
        inference::observed_share(sample.table, tests.source[row], tests.target[row]), 1e-9);
    tests.estimate.push_back(value);
    tests.lower.push_back(std::tanh(std::min(z - margin, (z - margin) / shown)));
    tests.upper.push_back(std::tanh(std::max(z + margin, (z + margin) / shown)));
  }
  tests.notes = sample.table.notes;
  if (!sample.table.tie_widths.empty()) {
    tests.notes.emplace_back(
        "Tied columns are tested as they are coded. If they are coarse readings of continuous "
        "variables, those can have fewer edges and other partial correlations.");
  }
  note_untested(partials, tests);
  tests.n_samples = {sample.table.n_samples};
  return tests;
}

PairTests test_differences(const Sample& one, const Sample& two, const Team& team) {
  auto [partials, others] = inference::estimate_pairs_alike(one, two, team.stage(0.9));
  std::vector<double> scores;
  scores.reserve(partials.size());
  for (const Partial& other : others) {
    auto& [value, freedom] = partials[scores.size()];
    freedom = freedom > 0 ? freedom * other.freedom / (freedom + other.freedom) : 0;
    scores.push_back(normal_score(std::atanh(value) - std::atanh(other.value), freedom));
    value -= other.value;
  }
  PairTests tests;
  for (const Index place : rank_pairs(scores, one.table.cols(), tests)) {
    tests.estimate.push_back(partials[place].value);
  }
  for (const std::string& note : one.table.notes) tests.notes.push_back("X1: " + note);
  for (const std::string& note : two.table.notes) tests.notes.push_back("X2: " + note);
  note_untested(partials, tests);
  tests.n_samples = {one.table.n_samples, two.table.n_samples};
  return tests;
}

Sample named_sample(const char* name, MatrixView x, const DataOptions& options, const Team& team) {
  try {
    return {x, options, team};
  } catch (const InputError& error) {
    throw InputError(text(name, ": ", error.what()));
  }
}

}  // namespace

PairTests edge_tests(MatrixView x, const DataOptions& options, double alpha,
                     const Control& control) {
  if (!(alpha >= 1e-100 && alpha < 1)) {
    throw InputError(text("alpha must be at least 1e-100 and below 1, not ", alpha));
  }
  PairTests tests;
  Team::run(control,
            [&](const Team& team) { tests = test_edges({x, options, team}, alpha, team); });
  return tests;
}

PairTests compare(MatrixView x1, MatrixView x2, const DataOptions& options1,
                  const DataOptions& options2, const Control& control) {
  if (x1.cols != x2.cols) {
    throw InputError(text("X1 has ", counted(x1.cols, "column"), ", but X2 has ", x2.cols));
  }
  if (!options1.names.empty() && !options2.names.empty() && options1.names != options2.names) {
    throw InputError("X1 and X2 must have the same columns, in the same order");
  }
  PairTests tests;
  Team::run(control, [&](const Team& team) {
    const Sample one = named_sample("X1", x1, options1, team);
    tests = test_differences(one, named_sample("X2", x2, options2, team), team);
  });
  return tests;
}

}  // namespace grank
