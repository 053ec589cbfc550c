// GMACS's error bound, and the tests of graphs that follow from it. All hold together on the event
// that no entry of M is off by more than xi, so they need no correction for their number.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "grank/simultaneous.hpp"
#include "graph/columns.hpp"
#include "graph/gmacs_power.hpp"
#include "graph/lp_columns.hpp"

namespace grank::simultaneous {
namespace {

using graph::GmacsSolution;

/// A filter that all columns share keeps their graph, so serial rows may pass through it.
FitOptions fit_options(const Options& options) {
  FitOptions fit;
  fit.method = GMACS{options.alpha, false};
  fit.data.safeguards = {Safeguard::off, Safeguard::off, options.serial};
  fit.data.names = options.names;
  return fit;
}

GmacsSolution& solution_of(ColumnFitter::State& state) {
  return dynamic_cast<graph::GmacsMethod&>(*state.method).solution();
}

std::vector<std::string> all_notes(const prepare::Table& table, const GmacsSolution& solution) {
  std::vector<std::string> notes = table.notes;
  notes.insert(notes.end(), solution.notes.begin(), solution.notes.end());
  return notes;
}

/// The largest error of an entry, if the true graph lies within the edges added so far.
class CriticalValue {
 public:
  explicit CriticalValue(const GmacsSolution& solution)
      : solution_(solution), norms_(solution.size()), degrees_(solution.size(), -1) {
    for (Index j = 0; j < solution.size(); ++j) add_entry(j, j);
  }

  void add(Edge edge) {
    add_entry(edge.first, edge.second);
    add_entry(edge.second, edge.first);
  }
  double value() const { return value_; }
  Index degree() const { return std::ranges::max(degrees_); }

 private:
  void add_entry(Index j, Index i) {
    norms_[j] += std::abs(graph::entry(solution_.rows[j], i));
    value_ = std::max(value_, error_bound(solution_.penalty, norms_[j], ++degrees_[j]));
  }

  const GmacsSolution& solution_;
  std::vector<double> norms_;
  std::vector<Index> degrees_;
  double value_ = 0;
};

/// The larger of each edge's two entries.
std::map<Edge, double> strengths(const GmacsSolution& solution) {
  std::map<Edge, double> sizes;
  for (Index j = 0; j < solution.size(); ++j) {
    for (const auto [i, value] : solution.rows[j]) {
      if (i == j) continue;
      double& size = sizes[std::minmax(i, j)];
      size = std::max(size, std::abs(value));
    }
  }
  return sizes;
}

graph::Keep within(const std::set<Edge>& edges) {
  return [&edges](Index j, Index i, double) { return edges.contains(std::minmax(i, j)); };
}

std::vector<double> dense_rows(const GmacsSolution& solution) {
  const Index d = solution.size();
  std::vector<double> matrix(d * d);
  for (Index j = 0; j < d; ++j) {
    for (const auto [i, value] : solution.rows[j]) matrix[j * d + i] = value;
  }
  return matrix;
}

std::set<Edge> checked_edges(const std::vector<Edge>& edges, Index cols) {
  std::set<Edge> set;
  for (const auto& [a, b] : edges) {
    if (std::min(a, b) < 0 || std::max(a, b) >= cols || a == b) {
      throw InputError(text("the graph holds (", a, ", ", b,
                            "), which is not a pair of two of the ", cols, " columns"));
    }
    set.insert(std::minmax(a, b));
  }
  return set;
}

GraphTest test(const prepare::Table& table, const GmacsSolution& solution,
               const std::set<Edge>& edges) {
  GraphTest out;
  CriticalValue critical(solution);
  for (const Edge& edge : edges) critical.add(edge);
  for (const auto& [edge, size] : strengths(solution)) {
    if (!edges.contains(edge)) out.statistic = std::max(out.statistic, size);
  }
  out.critical_value = critical.value();
  out.rejected = out.statistic > out.critical_value;
  out.notes = all_notes(table, solution);
  if (out.rejected) return out;
  const auto [rows_needed, note] =
      graph::shortfall(solution, table, within(edges), graph::Aim::any_edge, critical.degree());
  out.rows_needed = rows_needed;
  if (rows_needed > 0) out.notes.push_back(note);
  return out;
}

GraphSelection candidates(const GmacsSolution& solution) {
  const std::map<Edge, double> sizes = strengths(solution);
  std::vector<std::pair<Edge, double>> ranked(sizes.begin(), sizes.end());
  std::ranges::sort(ranked, {}, [](const auto& e) { return std::pair(-e.second, e.first); });
  GraphSelection out;
  CriticalValue critical(solution);
  for (const auto& [edge, size] : ranked) {
    out.edges.push_back(edge);
    out.statistics.push_back(size);
    out.critical_values.push_back(critical.value());
    critical.add(edge);
  }
  out.statistics.push_back(0);
  out.critical_values.push_back(critical.value());
  while (out.statistics[out.selected] > out.critical_values[out.selected]) ++out.selected;
  return out;
}

}  // namespace

double error_bound(double penalty, double norm, Index degree) {
  // |error| <= 2 penalty |Theta|, and |Theta| <= norm + (degree + 1) |error|.
  const double denominator = 1 - 2 * penalty * (static_cast<double>(degree) + 1);
  return denominator > 0 ? 2 * penalty * norm / denominator : HUGE_VAL;
}

PrecisionEstimate gmacs(MatrixView x, bool standardize, Tails tails, const Options& options,
                        const Control& control) {
  PrecisionEstimate out;
  Team::run(control, [&](const Team& team) {
    FitOptions fit = fit_options(options);
    fit.data.standardize = standardize;
    const prepare::Table table = prepare::prepare_table(x, fit.data, team);
    const graph::Constraints none(fit, x.cols, table.names);
    GmacsSolution solution = graph::solve_gmacs({table, none}, options.alpha, tails, team);
    require_memory(32 * std::pow(x.cols, 2), "The dense estimate", "Use the method gmacs of fit.");
    std::vector<double> estimate = dense_rows(solution);
    graph::apply_threshold(solution, table);
    out = {std::move(estimate),  dense_rows(solution),      solution.xi,
           solution.t(),         solution.penalty,          solution.norm,
           solution.threshold(), all_notes(table, solution)};
  });
  return out;
}

GraphTest test_graph(MatrixView x, const std::vector<Edge>& edges, const Options& options,
                     const Control& control) {
  const std::set<Edge> model = checked_edges(edges, x.cols);
  GraphTest out;
  Team::run(control, [&](const Team& team) {
    ColumnFitter::State state(x, fit_options(options), team);
    out = test(state.table, solution_of(state), model);
  });
  return out;
}

GraphSelection select_graph(MatrixView x, const Options& options, const Control& control) {
  GraphSelection out;
  Team::run(control, [&](const Team& team) {
    ColumnFitter::State state(x, fit_options(options), team);
    GmacsSolution& solution = solution_of(state);
    out = candidates(solution);
    const std::set<Edge> selected(out.edges.begin(), out.edges.begin() + out.selected);
    const auto [rows_needed, note] =
        graph::shortfall(solution, state.table, within(selected), graph::Aim::every_edge);
    out.rows_needed = rows_needed;
    if (rows_needed > 0) solution.notes.push_back(note);
    graph::restrict_rows(solution, within(selected));
    out.fits = state.fit(0, x.cols, team.stage(0));
  });
  return out;
}

}  // namespace grank::simultaneous
