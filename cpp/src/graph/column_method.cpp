#include "graph/column_method.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "graph/first_stage.hpp"
#include "graph/lasso_methods.hpp"
#include "graph/lp_methods.hpp"
#include "graph/refined.hpp"
#include "graph/second_stage.hpp"

namespace grank::graph {
namespace {

template <class... Options>
bool holds_one_of(const Method& method) {
  return (std::holds_alternative<Options>(method) || ...);
}

}  // namespace

Constraints::Constraints(const FitOptions& options, Index cols, const ColumnNames& names) {
  if (options.forbidden.empty() && options.required.empty()) return;
  weights_.resize(cols);
  const auto add = [&](const std::vector<Edge>& edges, const char* argument, double weight) {
    for (const auto& [a, b] : edges) {
      if (std::min(a, b) < 0 || std::max(a, b) >= cols || a == b) {
        if (a == b && a >= 0 && a < cols)
          throw InputError(text(argument, " pairs column ", names[a], " with itself"));
        throw InputError(text(argument, " holds (", a, ", ", b,
                              "), which is not a pair of two of the ", cols, " columns"));
      }
      weights_[a].push_back({b, weight});
      weights_[b].push_back({a, weight});
    }
  };
  add(options.forbidden, "forbidden", HUGE_VAL);
  add(options.required, "required", 0);
  const std::set<Edge> required(options.required.begin(), options.required.end());
  for (const auto& [a, b] : options.forbidden) {
    if (required.contains({a, b}) || required.contains({b, a})) {
      throw InputError(text("the edge between ", names[a], " and ", names[b],
                            " is both forbidden and required"));
    }
  }
}

void Constraints::apply(Index j, std::vector<double>& weights) const {
  weights[j] = HUGE_VAL;
  if (empty()) return;
  for (const auto [index, weight] : weights_[j]) weights[index] = weight;
}

prepare::Table prepare_for(MatrixView x, const FitOptions& options, const Team& team) {
  DataOptions data = options.data;
  if (!holds_one_of<RankLasso, RankMCP, RankSCAD, Refined>(options.method)) {
    if (data.safeguards.ties == Safeguard::on) {
      throw InputError("ties=True is for the rank methods; ties do not trouble this one");
    }
    data.safeguards.ties = Safeguard::off;
  }
  return prepare::prepare_table(x, data, team);
}

std::unique_ptr<ColumnMethod> make_method(const Method& method, const Inputs& inputs,
                                          const Team& team) {
  return std::visit([&](const auto& options) { return make(options, inputs, team); }, method);
}

}  // namespace grank::graph
