#include "graph/second_stage.hpp"

#include <algorithm>
#include <cmath>

#include "graph/first_stage.hpp"

namespace grank::graph {
namespace {

/// A non-convex penalty is only a rule for l1 weights: its slope at |b|, given eta.
using Slope = std::function<double(double size, double eta)>;

class SecondStage : public FirstStage {
 public:
  SecondStage(Slope slope, std::vector<double> factors, const Inputs& inputs, const Team& team)
      : FirstStage(RankLasso{}, inputs, team),
        slope_(std::move(slope)),
        factors_(std::move(factors)) {}

  std::vector<ColumnEstimate> fit(Index first, Index last, const Team& team) const override {
    const Team stage = team.stage(1 / static_cast<double>(factors_.size() + 1));
    const auto initial = solve(first, last, stage);
    std::vector<ColumnEstimate> best(last - first);
    std::vector<std::vector<double>> scores(last - first);
    auto latest = initial;
    for (const double factor : factors_) {
      latest = solve(first, last, stage, [&](Index j, rank::Problem& problem) {
        reweight(j, factor * lambda(j), initial[j - first].coef, problem.weights);
        problem.start = latest[j - first].coef;
      });
      for (Index j = first; j < last; ++j) {
        auto& earlier = scores[j - first];
        const double score = hbic(latest[j - first]);
        // Equal fits differ by rounding, which must not choose among them.
        if (earlier.empty() || score < std::ranges::min(earlier) - 1e-10) {
          best[j - first] = estimate(j, latest[j - first]);
          best[j - first].details["eta"] = {factor * lambda(j)};
        }
        earlier.push_back(score);
      }
    }
    for (Index j = first; j < last; ++j) best[j - first].details["hbic"] = scores[j - first];
    return best;
  }

 private:
  void reweight(Index j, double eta, const SparseVector& initial,
                std::vector<double>& weights) const {
    const std::vector<double>& scale = table().solved_scale;
    set_weights(eta, weights);
    for (const auto [i, value] : initial) {
      weights[i] = slope_(std::abs(value) * scale[j] / scale[i], eta) / scale[i];
    }
  }

  /// log Q + s log(log max(n, 100)) log(max(n, d)) / (4 (n - 1 - s)), for s coefficients. The floor
  /// on n and the residual degrees of freedom keep a short table's noise from being fitted.
  double hbic(const rank::Solution& solution) const {
    constexpr double kDivisor = 4;  // With 1, as in the authors' code, eta hardly leaves lambda.
    constexpr double kExactFit = 1e-10;
    const double n = table().effective_rows, d = static_cast<double>(table().cols());
    const auto size = static_cast<double>(solution.coef.size());
    const double freedom = n - 1 - size;
    if (freedom <= 0 || solution.proof.loss < kExactFit) return HUGE_VAL;
    const double price = std::log(std::log(std::max(n, 100.0))) * std::log(std::max(n, d));
    return std::log(solution.proof.loss) + size * price / (kDivisor * freedom);
  }

  Slope slope_;
  std::vector<double> factors_;
};

void check_second_stage(const char* name, double value, double least,
                        const std::vector<double>& factors) {
  if (!(value > least && std::isfinite(value))) {
    throw InputError(text(name, " must be finite and above ", least, ", not ", value));
  }
  const auto usable = [](double factor) { return factor > 0 && std::isfinite(factor); };
  if (factors.empty() || !std::ranges::all_of(factors, usable)) {
    throw InputError("eta_factors must hold one or more positive, finite numbers");
  }
}

}  // namespace

std::unique_ptr<ColumnMethod> make(const RankMCP& options, const Inputs& inputs, const Team& team) {
  check_second_stage("gamma", options.gamma, 1, options.eta_factors);
  const auto slope = [gamma = options.gamma](double size, double eta) {
    return std::max(eta - size / gamma, 0.0);
  };
  return std::make_unique<SecondStage>(slope, options.eta_factors, inputs, team);
}

std::unique_ptr<ColumnMethod> make(const RankSCAD& options, const Inputs& inputs,
                                   const Team& team) {
  check_second_stage("a", options.a, 2, options.eta_factors);
  const auto slope = [a = options.a](double size, double eta) {
    return std::clamp((a * eta - size) / (a - 1), 0.0, eta);
  };
  return std::make_unique<SecondStage>(slope, options.eta_factors, inputs, team);
}

}  // namespace grank::graph
