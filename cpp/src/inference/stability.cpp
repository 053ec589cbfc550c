// The table is prepared once, and each subsample is a half of its rows (Meinshausen & Buehlmann
// 2010). A subsample depends on the seed and on its own number alone.
#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

#include "grank/inference.hpp"
#include "graph/column_method.hpp"
#include "support/random.hpp"

namespace grank {
namespace {

/// Half of the rows. Serial rows come in about sqrt(n) blocks of time, from a random origin.
std::vector<Index> draw_rows(const prepare::Table& table, Index number) {
  const Index n = table.rows();
  const bool serial = !table.times.empty();
  const Index blocks = serial ? 2 * std::lround(std::sqrt(static_cast<double>(n)) / 2) : n;
  Random random(table.seed, Purpose::halves, number);
  std::vector<char> taken(blocks);
  std::fill_n(taken.begin(), (blocks + 1) / 2, 1);
  random.shuffle(taken.data(), blocks);
  const Index origin = random.below(n);
  std::vector<Index> rows;
  for (Index k = 0; k < n; ++k) {
    if (taken[serial ? (table.times[k] + origin) % n * blocks / n : k] != 0) rows.push_back(k);
  }
  return rows;
}

bool is_constant(const double* column, const std::vector<Index>& rows) {
  return std::ranges::all_of(rows, [&](Index k) { return column[k] == column[rows[0]]; });
}

std::vector<Edge> edges_of(const std::vector<graph::ColumnEstimate>& estimates,
                           Agreement agreement) {
  std::vector<Edge> edges;
  for (Index j = 0; j < std::ssize(estimates); ++j) {
    for (const auto [i, value] : estimates[j].coef) {
      const bool mutual = std::ranges::binary_search(estimates[i].coef, j, {}, &Entry::index);
      const bool suffices =
          agreement == Agreement::either || (agreement == Agreement::both_or_positive && value > 0);
      if (mutual ? i < j : suffices) edges.emplace_back(std::min(i, j), std::max(i, j));
    }
  }
  return edges;
}

}  // namespace

struct Subsampler::State {
  State(MatrixView x, const FitOptions& options, Agreement agreement, const Team& team)
      : table(graph::prepare_for(x, options, team)),
        constraints(options, x.cols, table.names),
        method(options.method),
        agreement(agreement) {
    // Blocks of time differ in length by a row, so a half may fall a little short.
    constexpr Index kLeastRows = 2 * prepare::kLeastRows + 2;
    if (table.rows() < kLeastRows) {
      throw InputError(text("stability fits halves of the rows, so it needs at least ", kLeastRows,
                            ", not ", table.rows()));
    }
  }

  std::vector<Edge> fit(Index number, const Team& team) const {
    const std::vector<Index> rows = draw_rows(table, number);
    const prepare::Table half = prepare::subsample(table, rows, team);
    std::vector<graph::ColumnEstimate> estimates;
    try {
      estimates = graph::make_method(method, {half, constraints}, team)->fit(0, half.cols(), team);
    } catch (const InputError& error) {
      throw InputError(text("in a subsample of ", rows.size(), " rows, ", error.what()));
    }
    // A constant column was fitted as noise, and its edges are chance.
    std::vector<char> constant(table.cols());
    for (Index j = 0; j < table.cols(); ++j)
      constant[j] = is_constant(table.values.column(j), rows);
    std::vector<Edge> edges = edges_of(estimates, agreement);
    std::erase_if(edges, [&](Edge edge) { return constant[edge.first] || constant[edge.second]; });
    return edges;
  }

  EdgeCounts count(Index first, Index last, const Team& team) const {
    if (first < 0 || first >= last) throw InputError("subsamples must be at least 1");
    std::map<Edge, Index> tally;
    std::mutex mutex;
    const Index count = last - first;
    // With fewer subsamples than threads, the threads share each fit instead.
    const bool few = count < team.size();
    (few ? team.solo() : team).for_each(count, [&](Index task, int) {
      const std::vector<Edge> edges = fit(first + task, few ? team.stage(0) : team.solo());
      team.advance(1 / static_cast<double>(count));
      const std::scoped_lock lock(mutex);
      for (const Edge& edge : edges) ++tally[edge];
    });
    EdgeCounts counts{
        .source{}, .target{}, .count{}, .notes = table.notes, .n_samples = table.n_samples};
    for (const auto& [edge, times] : tally) {
      counts.source.push_back(edge.first);
      counts.target.push_back(edge.second);
      counts.count.push_back(times);
    }
    return counts;
  }

  prepare::Table table;
  graph::Constraints constraints;
  Method method;
  Agreement agreement;
};

Subsampler::Subsampler(MatrixView x, const FitOptions& options, Agreement agreement,
                       const Control& control) {
  Team::run(control, [&](const Team& team) {
    state_ = std::make_shared<State>(x, options, agreement, team);
  });
}

EdgeCounts Subsampler::count(Index first, Index last, const Control& control) const {
  EdgeCounts counts;
  Team::run(control, [&](const Team& team) { counts = state_->count(first, last, team); });
  return counts;
}

EdgeCounts stability(MatrixView x, const FitOptions& options, Index subsamples, Agreement agreement,
                     const Control& control) {
  return Subsampler(x, options, agreement, control).count(0, subsamples, control);
}

}  // namespace grank
