#include "rank/certificate.hpp"

#include <algorithm>
#include <cmath>

namespace grank::rank {
namespace {

/// u is in the hull if it sums to 0 and its increasing partial sums never fall below phi's.
double hull_excess(const Ranking& dual) {
  const Index n = dual.size();
  const double step = score_step(n);
  const double* values = dual.values();
  double lead = 0, excess = 0;
  for (Index p = 0; p < n; ++p) {
    const double own = score(p, n, step);
    if (values[p] == own) continue;
    lead += values[p] - own;
    excess = std::max(excess, -lead);
  }
  return std::max(excess, std::abs(lead));
}

}  // namespace

Certificate certify(const Subproblem& problem, Iterate& point) {
  const Index n = problem.rows();
  const auto count = static_cast<double>(n);
  const auto& vectors = kernels::vectors();
  const double* dual = point.scores.data();
  Certificate proof;

  point.ranking.resort(dual);
  proof.hull_excess = hull_excess(point.ranking);

  double squares = 0, absolutes = 0, dual_objective = 0;
  point.gradient.assign(problem.size(), 0);
  problem.for_each_block([&](const double* const* columns, Index first, Index size) {
    const double* response = problem.response + first;
    double* residuals = point.residuals.data() + first;
    vectors.add_dots(columns, problem.size(), dual + first, size, point.gradient.data());
    vectors.subtract(response, columns, point.coef.data(), problem.size(), size, residuals);
    squares += vectors.moments(residuals, size, 0, 1).squares;
    absolutes += vectors.moments(response, size, 0, 1).absolutes;
    dual_objective += kernels::dot(dual + first, response, size);
  });
  for (Index i = 0; i < problem.size(); ++i) {
    proof.bound_excess =
        std::max(proof.bound_excess, std::abs(point.gradient[i]) - problem.weights[i]);
  }

  point.ranking.resort(point.residuals.data());
  proof.loss = point.ranking.loss();
  proof.objective = proof.loss + problem.penalty(point.coef);
  // The columns and the response have mean 0.
  proof.residual_variance = squares / count;
  const double scale = absolutes / count;
  const double difference = std::abs(proof.objective - dual_objective);
  proof.gap = difference == 0 ? 0 : difference / scale;
  return proof;
}

}  // namespace grank::rank
