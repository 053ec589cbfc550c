// max log det Omega - tr(S Omega) - sum over links of penalty * Omega_ab^2, by block ascent on
// the dual. With W the inverse of Omega and t = Omega_jj, column j's regression on its neighbours
// A solves (W_AA + t diag(penalty)) b = S_Aj, with 1 / t = 1 - b'W_AA b. So W stays definite.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "gram/completion.hpp"
#include "gram/products.hpp"
#include "refine/model.hpp"

namespace grank::refine {
namespace {

constexpr int kMostSweeps = 10'000;
constexpr int kMostSteps = 100;
constexpr double kRounding = 1e-14;  // Of a residual variance, which is taken from 1.
constexpr double kStartingShrinkage = 0.01;
constexpr int kMostIdleSweeps = 5;

class Likelihood : public Model {
 public:
  explicit Likelihood(const Matrix& correlations)
      : sample_(correlations), implied_(nodes(), nodes()), order_(nodes()) {
    std::vector<double> strength(nodes());
    for (Index j = 0; j < nodes(); ++j) {
      strength[j] = kernels::dot(sample_.column(j), sample_.column(j), nodes());
    }
    // The data fix the order of the updates, so that the order of the columns has no effect.
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](Index j) { return std::pair(-strength[j], j); });
  }

  void refit(Network& network, double tolerance, const Team& team) override {
    penalties_.clear();
    entries_.clear();
    for (const Link& link : network.links.all()) {
      const double scale = network.sigma[link.a] * network.sigma[link.b];
      penalties_.push_back(link.ridge * scale * scale);
      entries_.insert(entries_.end(), 2, link.value / scale);
    }
    const bool first_fit = std::exchange(sweeps_, 0) == 0;
    if (first_fit || !can_resume(network)) restart(network.sigma);
    sweep(network, tolerance, team);  // The first columns have yet to see the others' new links.
    for (double change = HUGE_VAL; change > tolerance;) change = sweep(network, tolerance, team);
    record(network);
  }

  void polish(Network& network, double tolerance, const Team& team) override {
    if (std::ranges::min(network.sigma) >= std::sqrt(gram::kTight)) return;
    settle(network, tolerance, team);
    while (const auto rise = complete(network, team)) {
      settle(network, tolerance, team);
      if (*rise <= tolerance / 100) break;
    }
    record(network);
  }

  Moments implied() const override { return {&implied_}; }

  double curvature(double value, double leftover_a, double leftover_b) const override {
    return information(leftover_a, leftover_b) * std::max(1 - value * value, 1e-4);
  }

 private:
  Index nodes() const { return sample_.cols(); }

  /// A step keeps W definite only if W is near S on the links, on the scale of the residuals.
  bool can_resume(const Network& network) const {
    return std::ranges::all_of(network.links.all(), [&](const Link& link) {
      return std::abs(implied_(link.a, link.b) - sample_(link.a, link.b)) <=
             network.sigma[link.a] * network.sigma[link.b];
    });
  }

  /// S suits any links. It may be singular, so each column gets a little noise of its own.
  void restart(const std::vector<double>& sigma) {
    std::vector<double> kept = sigma;
    for (double& entry : kept) entry = std::sqrt(1 - kStartingShrinkage * entry * entry);
    for (Index j = 0; j < nodes(); ++j) {
      for (Index i = 0; i < nodes(); ++i) implied_(i, j) = kept[i] * kept[j] * sample_(i, j);
      implied_(j, j) = 1;
    }
  }

  /// The implied variances magnify an error by one over a residual variance. So the sweeps go on
  /// past the tolerance, by that factor or for as long as they gain.
  void settle(Network& network, double tolerance, const Team& team) {
    const double sigma = std::ranges::min(network.sigma);
    double least_change = HUGE_VAL;
    for (int idle = 0;; ++idle) {
      const double change = sweep(network, tolerance, team);
      if (change < 0.9 * least_change) {
        least_change = change;
        idle = 0;
      }
      if (change <= tolerance * (idle < kMostIdleSweeps ? sigma * sigma / gram::kTight : 1)) return;
    }
  }

  double sweep(Network& network, double tolerance, const Team& team) {
    if (++sweeps_ > kMostSweeps) throw SolverError("the likelihood refit did not converge");
    double change = 0;
    for (const Index j : order_) {
      team.throw_if_cancelled();
      change = std::max(change, update(network, j, tolerance));
    }
    return change;
  }

  std::optional<double> complete(const Network& network, const Team& team) {
    std::vector<double> unexplained = network.sigma;
    for (double& entry : unexplained) entry *= entry;
    const auto room = [&](Index i, Index j) {
      const bool linked =
          std::ranges::binary_search(network.links.around(i), j, {}, &Neighbour::node);
      return linked ? gram::Room{} : gram::Room{HUGE_VAL, HUGE_VAL};
    };
    return gram::Completion(unexplained, room).step(implied_, team);
  }

  /// Returns the largest change in a partial correlation, or in sigma over itself.
  double update(Network& network, Index j, double tolerance) {
    const std::vector<Neighbour>& around = network.links.around(j);
    const Index size = std::ssize(around);
    double& sigma = network.sigma[j];
    Matrix coef(size, 1);
    const double variance = size == 0 ? 1 : regress(around, j, sigma * sigma, tolerance, coef);
    double change = std::abs(std::sqrt(variance) / sigma - 1);
    sigma = std::sqrt(variance);
    columns_.clear();
    for (Index k = 0; k < size; ++k) {
      const auto [i, e] = around[k];
      const double entry = coef(k, 0) / variance;
      const double before = std::exchange(entries_[2 * e + static_cast<Index>(i < j)], entry);
      change = std::max(change, std::abs(entry - before) * sigma * network.sigma[i]);
      columns_.push_back(implied_.column(i));
      coef(k, 0) = -coef(k, 0);
    }
    double* column = implied_.column(j);
    kernels::vectors().subtract(nullptr, columns_.data(), coef.column(0), size, nodes(), column);
    column[j] = 1;
    for (Index i = 0; i < nodes(); ++i) implied_(j, i) = column[i];
    return change;
  }

  /// Finds the variance 1 / t from this guess. What b leaves, 1 - b'Wb, is concave in t, so the
  /// roots of its tangents rise to the answer.
  double regress(const std::vector<Neighbour>& around, Index j, double variance, double tolerance,
                 Matrix& coef) const {
    const Index size = std::ssize(around);
    const Matrix block = implied().among(around);
    Matrix factor(size, size), pull(size, 1);
    for (int step = 0; step < kMostSteps; ++step) {
      std::copy_n(block.column(0), block.stride() * size, factor.column(0));
      for (Index k = 0; k < size; ++k) {
        factor(k, k) += penalties_[around[k].link] / variance;
        coef(k, 0) = sample_(around[k].node, j);
      }
      if (!kernels::dense().cholesky(gram::writable(factor))) break;
      kernels::dense().cholesky_solve(gram::block(factor), gram::writable(coef));
      for (Index k = 0; k < size; ++k) pull(k, 0) = penalties_[around[k].link] * coef(k, 0);
      const auto explained = [&](Index k) {  // (Wb)_k
        return sample_(around[k].node, j) - pull(k, 0) / variance;
      };
      double left = 1;
      for (Index k = 0; k < size; ++k) left -= coef(k, 0) * explained(k);
      if (left > 0 && std::abs(left - variance) <= tolerance * variance + kRounding) return left;

      Matrix motion(size, 1);
      std::copy_n(pull.column(0), size, motion.column(0));
      kernels::dense().cholesky_solve(gram::block(factor), gram::writable(motion));
      double slope = 0;
      for (Index k = 0; k < size; ++k) slope += 2 * motion(k, 0) * explained(k);
      // v = left + slope (1 / v - 1 / variance)
      slope = std::max(slope, 0.0);
      const double half = (left - slope / variance) / 2;
      const double root = std::sqrt(half * half + slope);
      variance = half > 0 ? half + root : slope / (root - half);
    }
    throw SolverError("the likelihood refit met columns that are too close to collinear");
  }

  void record(Network& network) const {
    for (Index e = 0; e < network.links.size(); ++e) {
      Link& link = network.links[e];
      const double scale = network.sigma[link.a] * network.sigma[link.b];
      link.value = scale * (entries_[2 * e] + entries_[2 * e + 1]) / 2;
      link.ridge = penalties_[e] / (scale * scale);
    }
  }

  const Matrix& sample_;
  Matrix implied_;
  int sweeps_ = 0;  ///< Since the last refit began.
  std::vector<Index> order_;
  std::vector<double> penalties_;
  std::vector<double> entries_;  ///< -Omega_ab, as each end of each link last saw it.
  std::vector<const double*> columns_;
};

}  // namespace

std::unique_ptr<Model> likelihood(const Matrix& correlations) {
  return std::make_unique<Likelihood>(correlations);
}

}  // namespace grank::refine
