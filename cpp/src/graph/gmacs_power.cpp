#include "graph/gmacs_power.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "graph/lp_columns.hpp"

namespace grank::graph {
namespace {

constexpr double kModeratePartial = 0.25;

/// The edges whose refitted partial correlation passes the bound on a correlation's error.
struct ApparentEdges {
  std::map<Edge, double> unconfirmed;  ///< The size of each.
  Index degree = 1;
  double largest_diagonal = 0;
};

ApparentEdges apparent_edges(const GmacsSolution& solution, const Keep& keep) {
  ApparentEdges edges;
  std::vector<double> diagonal;
  for (Index j = 0; j < solution.size(); ++j) {
    const double unlinked = 1 / (solution.scale[j] * solution.scale[j]);
    diagonal.push_back(std::max(entry(solution.refitted[j], j), unlinked));
  }
  edges.largest_diagonal = std::ranges::max(diagonal);
  const double largest_scale = std::ranges::max(solution.scale);
  const double noise = solution.xi / (largest_scale * largest_scale);
  for (Index j = 0; j < solution.size(); ++j) {
    Index degree = 0;
    for (const auto [i, value] : solution.refitted[j]) {
      if (i == j || std::abs(value) <= noise * std::sqrt(diagonal[i]) * std::sqrt(diagonal[j])) {
        continue;
      }
      edges.degree = std::max(edges.degree, ++degree);
      if (keep(j, i, entry(solution.rows[j], i))) continue;
      double& size = edges.unconfirmed[std::minmax(i, j)];
      size = std::max(size, std::abs(value));
    }
  }
  return edges;
}

double two_digits(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::ceil(value / unit) * unit;
}

}  // namespace

void restrict_rows(GmacsSolution& solution, const Keep& keep) {
  for (Index j = 0; j < solution.size(); ++j) {
    std::erase_if(solution.rows[j],
                  [&](const Entry& e) { return e.index != j && !keep(j, e.index, e.value); });
  }
}

Shortfall shortfall(const GmacsSolution& solution, const prepare::Table& table, const Keep& keep,
                    Aim aim, Index assumed_degree) {
  const ApparentEdges edges = apparent_edges(solution, keep);
  const auto width = static_cast<double>(std::max(edges.degree, assumed_degree) + 1);
  const auto rows = static_cast<double>(table.n_samples);
  // An entry is confirmed if it is at least 4 penalty norm / (1 - 2 penalty width), where the
  // penalty is xi norm, and xi falls as the root of the rows.
  const auto rows_to_confirm = [&](double size) {
    const double norm = std::max(largest_l1_norm(solution.refitted), edges.largest_diagonal + size);
    const double excess = solution.xi * norm * (4 * norm / size + 2 * width);
    return rows * excess * excess;
  };
  if (edges.unconfirmed.empty()) {
    const double needed = rows_to_confirm(kModeratePartial * edges.largest_diagonal);
    if (needed <= rows) return {};
    return {two_digits(needed),
            text("The sample is too small for the bounds to be sure of noticing an edge with a ",
                 "partial correlation of ", kModeratePartial, ". That would take roughly ",
                 two_digits(needed), " rows.")};
  }
  const auto [weakest, strongest] = std::ranges::minmax(edges.unconfirmed | std::views::values);
  const bool every = aim == Aim::every_edge;
  const double needed =
      two_digits(std::max(rows_to_confirm(every ? weakest : strongest), 2 * rows));
  return {needed, text("The sample is too small for the bounds to confirm ",
                       counted(std::ssize(edges.unconfirmed), "further edge"),
                       " that the estimate shows. To confirm ", every ? "all" : "the strongest",
                       " would take roughly ", needed, " rows.")};
}

void apply_threshold(GmacsSolution& solution, const prepare::Table& table) {
  const Keep keep = [threshold = solution.threshold()](Index, Index, double value) {
    return std::abs(value) >= threshold;
  };
  const Shortfall lack = shortfall(solution, table, keep, Aim::every_edge);
  if (lack.rows_needed > 0) solution.notes.push_back(lack.note);
  restrict_rows(solution, keep);
}

}  // namespace grank::graph
