// The problem is min |t - Ab|_1, with a row of A for each pair and N w_i e_i for each penalty. Its
// dual is max t'v subject to A'v = 0 and |v| <= 1. The steps are Mehrotra's, as Portnoy & Koenker
// (1997) use them for quantile regression.
#include "rank/interior.hpp"

#include <algorithm>
#include <cmath>

#include "gram/products.hpp"

namespace grank::rank {
namespace {

using Values = std::vector<double>;

/// A, without its entries.
class Rows {
 public:
  explicit Rows(const Subproblem& problem)
      : problem_(problem),
        n_(problem.rows()),
        pairs_(n_ * (n_ - 1) / 2),
        x_(n_, problem.size()),
        nodes_(n_) {
    for (Index i = 0; i < problem.size(); ++i) std::copy_n(problem.columns[i], n_, x_.column(i));
  }

  Index size() const { return pairs_ + problem_.size(); }
  Index penalty_row(Index i) const { return pairs_ + i; }
  double penalty_entry(Index i) const { return static_cast<double>(pairs_) * problem_.weights[i]; }

  /// out = t - Ab, or -Ab for a null response.
  void residuals(const double* response, const Values& b, Values& out) {
    problem_.subtract_fit(response, b, nodes_.data());
    for (Index k = 1, q = 0; k < n_; q += k++) {
      for (Index m = 0; m < k; ++m) out[q + m] = nodes_[k] - nodes_[m];
    }
    for (Index i = 0; i < problem_.size(); ++i) out[pairs_ + i] = -penalty_entry(i) * b[i];
  }

  /// For each data row, the signed sum of v over its pairs.
  const Values& flows(const Values& v) {
    std::ranges::fill(nodes_, 0);
    for (Index k = 1, q = 0; k < n_; q += k++) {
      nodes_[k] += kernels::vectors().moments(&v[q], k, 0, 1).sum;
      for (Index m = 0; m < k; ++m) nodes_[m] -= v[q + m];
    }
    return nodes_;
  }

  /// A'v.
  Values transposed(const Values& v) {
    Values out;
    problem_.correlate(flows(v).data(), out);
    for (Index i = 0; i < problem_.size(); ++i) out[i] += penalty_entry(i) * v[pairs_ + i];
    return out;
  }

  /// The Cholesky factor of A' diag(theta) A, with as small a ridge as will do. Empty if none does.
  Matrix factor(const Values& theta, const Team& team) const {
    const Index size = problem_.size();
    Matrix laplacian = zeros(n_, n_), mapped = zeros(n_, size);
    for (Index k = 1, q = 0; k < n_; q += k++) {
      for (Index m = 0; m < k; ++m) {
        laplacian(m, k) = laplacian(k, m) = -theta[q + m];
        laplacian(m, m) += theta[q + m];
        laplacian(k, k) += theta[q + m];
      }
    }
    kernels::dense().add_product(gram::block(laplacian), gram::block(x_), 1,
                                 gram::writable(mapped));
    for (const double ridge : {1e-15, 1e-13, 1e-11, 1e-9, 1e-7}) {
      team.throw_if_cancelled();
      Matrix normal = zeros(size, size);
      kernels::dense().add_cross_product(gram::block(x_), gram::block(mapped), 1,
                                         gram::writable(normal));
      for (Index i = 0; i < size; ++i) {
        normal(i, i) =
            (1 + ridge) * normal(i, i) + penalty_entry(i) * penalty_entry(i) * theta[pairs_ + i];
      }
      if (kernels::dense().cholesky(gram::writable(normal))) return normal;
    }
    return {};
  }

 private:
  const Subproblem& problem_;
  Index n_, pairs_;
  Matrix x_;
  Values nodes_;
};

/// below = 1 + v and above = 1 - v, each with its multiplier. The residual is over - under.
struct Point {
  Values b, below, above, under, over;
};

struct Step {
  Values b, v, under, over;
  double primal_length = 1, dual_length = 1;
};

class Interior {
 public:
  explicit Interior(const Subproblem& problem)
      : rows_(problem), count_(rows_.size()), theta_(count_), work_(count_) {
    const Values start(problem.size());
    rows_.residuals(problem.response, start, work_);
    at_ = {start, Values(count_, 1), Values(count_, 1), work_, work_};
    step_ = {{}, Values(count_), Values(count_), Values(count_)};
    for (Index q = 0; q < count_; ++q) {
      at_.over[q] = std::max(work_[q], 0.0) + 1;
      at_.under[q] = std::max(-work_[q], 0.0) + 1;
    }
  }

  /// The mean duality gap of a row, after these shares of the step.
  double gap(double primal = 0, double dual = 0) const {
    double sum = 0;
    for (Index q = 0; q < count_; ++q) {
      sum += (at_.below[q] + dual * step_.v[q]) * (at_.under[q] + primal * step_.under[q]) +
             (at_.above[q] - dual * step_.v[q]) * (at_.over[q] + primal * step_.over[q]);
    }
    return sum / static_cast<double>(count_);
  }

  bool advance(const Team& team) {
    for (Index q = 0; q < count_; ++q)
      theta_[q] = 1 / (at_.under[q] / at_.below[q] + at_.over[q] / at_.above[q]);
    const Matrix factor = rows_.factor(theta_, team);
    if (factor.cols() == 0) return false;
    for (Values* part : {&step_.v, &step_.under, &step_.over}) std::ranges::fill(*part, 0);
    const double before = gap();
    aim(factor, 0);
    aim(factor, before / 2 * std::pow(gap(step_.primal_length, step_.dual_length) / before, 3));
    if (!std::isfinite(gap(step_.primal_length, step_.dual_length))) return false;
    for (std::size_t i = 0; i < at_.b.size(); ++i) at_.b[i] += step_.primal_length * step_.b[i];
    for (Index q = 0; q < count_; ++q) {
      at_.below[q] += step_.dual_length * step_.v[q];
      at_.above[q] -= step_.dual_length * step_.v[q];
      at_.under[q] += step_.primal_length * step_.under[q];
      at_.over[q] += step_.primal_length * step_.over[q];
    }
    return true;
  }

  /// A coefficient is 0 where its penalty's dual has more slack than it has size.
  void read(Iterate& point) {
    for (Index q = 0; q < count_; ++q) work_[q] = (at_.below[q] - at_.above[q]) / 2;
    const Values& flows = rows_.flows(work_);
    const Index n = std::ssize(flows);
    for (Index k = 0; k < n; ++k) point.scores[k] = flows[k] * score_step(n);
    for (Index i = 0; i < std::ssize(at_.b); ++i) {
      const double slack = 1 - std::abs(work_[rows_.penalty_row(i)]),
                   entry = rows_.penalty_entry(i);
      point.coef[i] = entry > 0 && std::abs(entry * at_.b[i]) < slack ? 0 : at_.b[i];
    }
  }

 private:
  /// The Newton step towards products of `mu`, less the second-order terms of the last step.
  void aim(const Matrix& factor, double mu) {
    for (Index q = 0; q < count_; ++q) {
      step_.under[q] = (mu - step_.v[q] * step_.under[q]) / at_.below[q] - at_.under[q];
      step_.over[q] = (mu + step_.v[q] * step_.over[q]) / at_.above[q] - at_.over[q];
      step_.v[q] = theta_[q] * (step_.under[q] - step_.over[q]);
    }
    step_.b.assign(factor.cols(), 0);
    // The second pass removes what rounding and the ridge left of A'v.
    for (int pass = 0; pass < 2; ++pass) {
      for (Index q = 0; q < count_; ++q) work_[q] = (at_.below[q] - at_.above[q]) / 2 + step_.v[q];
      Values change = rows_.transposed(work_);
      kernels::dense().cholesky_solve(gram::block(factor),
                                      {change.data(), factor.cols(), 1, factor.cols()});
      rows_.residuals(nullptr, change, work_);
      for (Index q = 0; q < count_; ++q) step_.v[q] += theta_[q] * work_[q];
      for (Index i = 0; i < factor.cols(); ++i) step_.b[i] += change[i];
    }
    double primal = 1, dual = 1;  // The inverses of the longest steps.
    for (Index q = 0; q < count_; ++q) {
      const double down = step_.v[q] / at_.below[q], up = step_.v[q] / at_.above[q];
      step_.under[q] -= at_.under[q] * down;
      step_.over[q] += at_.over[q] * up;
      dual = std::max({dual, -down, up});
      primal = std::max({primal, -step_.under[q] / at_.under[q], -step_.over[q] / at_.over[q]});
    }
    step_.primal_length = 0.9995 / primal;
    step_.dual_length = 0.9995 / dual;
  }

  Rows rows_;
  Index count_;
  Values theta_, work_;
  Point at_;
  Step step_;
};

}  // namespace

void solve_from_interior(const Subproblem& problem, Iterate& point, const Team& team) {
  constexpr int kMostSteps = 100;
  Interior interior(problem);
  for (int step = 0; step < kMostSteps && interior.gap() > 1e-13; ++step) {
    if (!interior.advance(team)) break;
  }
  interior.read(point);
}

}  // namespace grank::rank
