// On the scale z = atanh(r), a correlation of Gaussian columns with nu + 2.5 rows has
// sqrt(2 nu log cosh z) almost exactly normal, also far into the tails.
#include <algorithm>
#include <cmath>

#include "grank/inference.hpp"
#include "inference/cuts.hpp"
#include "inference/estimates.hpp"
#include "support/normal.hpp"

namespace grank {
namespace {

using inference::CutEffect;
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

/// The part of a coded partial correlation that the cuts do not explain.
Partial beyond_cuts(Partial coded, CutEffect cut) {
  return {(coded.value - cut.offset) / (1 - coded.value * cut.offset), coded.freedom * cut.freedom};
}

/// Widens [lower, upper] to hold the interval of `partial`, also when that is divided by `gain`.
void cover(Partial partial, double gain, double shown, double critical, double& lower,
           double& upper) {
  const double z = std::atanh(partial.value), margin = reach(critical, partial.freedom);
  for (const double end : {z - margin, z + margin}) {
    for (const double value : {std::tanh(end), std::tanh(end / shown) / std::max(gain, 1e-9)}) {
      lower = std::clamp(value, -1.0, lower);
      upper = std::clamp(value, upper, 1.0);
    }
  }
}

PairTests test_edges(Sample sample, double alpha, const Team& team) {
  const bool is_cut = !sample.table.coarse.empty();
  const auto partials = inference::estimate_pairs(sample, team.stage(is_cut ? 0.45 : 0.9));
  std::vector<double> scores;
  scores.reserve(partials.size());
  for (const auto [value, freedom] : partials) {
    scores.push_back(normal_score(std::atanh(value), freedom));
  }
  // The data cannot say whether levels are all there is, so an edge must show under both readings.
  std::vector<CutEffect> cuts;
  if (is_cut) cuts = inference::cut_effects(sample, scores, team.stage(0.45));
  for (std::size_t p = 0; p < cuts.size(); ++p) {
    const auto [value, freedom] = beyond_cuts(partials[p], cuts[p]);
    const bool agrees = value * partials[p].value > 0;
    scores[p] = agrees ? std::min(scores[p], normal_score(std::atanh(value), freedom)) : 0;
  }
  PairTests tests;
  const double critical = -normal_quantile(alpha / 2);
  for (const Index place : rank_pairs(scores, sample.table.cols(), tests)) {
    team.throw_if_cancelled();
    const Partial partial = partials[place];
    // An edge that the imputation missed shows only in the rows that hold both its ends.
    const std::size_t row = tests.estimate.size();
    const double shown = std::max(
        inference::observed_share(sample.table, tests.source[row], tests.target[row]), 1e-9);
    double lower = partial.value, upper = partial.value;
    cover(partial, 1, shown, critical, lower, upper);
    if (is_cut)
      cover(beyond_cuts(partial, cuts[place]), cuts[place].gain, shown, critical, lower, upper);
    tests.estimate.push_back(partial.value);
    tests.lower.push_back(lower);
    tests.upper.push_back(upper);
  }
  tests.notes = sample.table.notes;
  if (is_cut) {
    tests.notes.push_back(
        text("Ties: the p-values and intervals allow that ",
             sample.table.names.phrase(sample.table.coarse),
             " may have been cut into levels. The estimates are of the values as coded."));
  }
  note_untested(partials, tests);
  tests.n_samples = {sample.table.n_samples};
  return tests;
}

PairTests test_differences(Sample one, Sample two, const Team& team) {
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
  Team::run(control, [&](const Team& team) {
    tests = test_edges({x, options, team, /*measures_levels=*/true}, alpha, team);
  });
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
    Sample one = named_sample("X1", x1, options1, team);
    tests = test_differences(std::move(one), named_sample("X2", x2, options2, team), team);
  });
  return tests;
}

}  // namespace grank
