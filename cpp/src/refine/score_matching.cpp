// min tr(Theta H Theta) / 2 - tr Theta + sum over links of ridge * Theta_ab^2, where Theta and H
// are the precision and the correlations of the columns over their current sigma. The loss is
// quadratic, so conjugate gradients solve it with no dense matrix.
#include <algorithm>
#include <cmath>

#include "gram/products.hpp"
#include "refine/model.hpp"

namespace grank::refine {
namespace {

constexpr int kMostSteps = 100'000;

/// The diagonal of Theta, then its links.
using Unknowns = std::vector<double>;

class Hessian {
 public:
  Hessian(Moments correlations, const Network& network, const Team& team)
      : network_(network), blocks_(network.nodes()), sides_(2 * network.links.size()) {
    const std::vector<double>& sigma = network.sigma;
    team.for_each(network.nodes(), [&](Index j, int) {
      std::vector<Neighbour> nodes = network.links.around(j);
      nodes.push_back({j, -1});
      Matrix& block = blocks_[j] = correlations.among(nodes);
      for (Index c = 0; c < block.cols(); ++c) {
        for (Index r = 0; r < block.rows(); ++r) {
          block(r, c) /= sigma[nodes[r].node] * sigma[nodes[c].node];
        }
      }
    });
    for (const Matrix& block : blocks_) widest_ = std::max(widest_, block.rows());
  }

  Unknowns diagonal() const {
    Unknowns diagonal;
    for (const double sigma : network_.sigma) diagonal.push_back(1 / (sigma * sigma));
    for (const Link& link : network_.links.all()) {
      diagonal.push_back(diagonal[link.a] + diagonal[link.b] + 2 * link.ridge);
    }
    return diagonal;
  }

  void multiply(const Unknowns& theta, Unknowns& product, const Team& team) {
    const Links& links = network_.links;
    const Index d = network_.nodes(), degree = 2 + 2 * links.size() / d;
    team.for_ranges(d, degree * degree, [&](Index first, Index last) {
      // Eigen's rounding depends on the alignment, which a Matrix fixes.
      Matrix column(widest_, 1), image(widest_, 1);
      for (Index j = first; j < last; ++j) {
        const std::vector<Neighbour>& around = links.around(j);
        const Index own = std::ssize(around);
        for (Index k = 0; k < own; ++k) column(k, 0) = theta[d + around[k].link];
        column(own, 0) = theta[j];
        std::fill_n(image.column(0), own + 1, 0.0);
        kernels::dense().add_product(gram::block(blocks_[j]),
                                     gram::part(gram::block(column), 0, 0, own + 1, 1), 1,
                                     gram::part(gram::writable(image), 0, 0, own + 1, 1));
        for (Index k = 0; k < own; ++k) {
          sides_[2 * around[k].link + static_cast<Index>(around[k].node < j)] = image(k, 0);
        }
        product[j] = image(own, 0);
      }
    });
    for (Index e = 0; e < links.size(); ++e) {
      product[d + e] = sides_[2 * e] + sides_[2 * e + 1] + 2 * links[e].ridge * theta[d + e];
    }
  }

 private:
  const Network& network_;
  std::vector<Matrix> blocks_;  ///< H among the neighbours of each column and, last, itself.
  std::vector<double> sides_;
  Index widest_ = 0;
};

/// Conjugate gradients under the diagonal, until no entry of the scaled gradient passes
/// `tolerance`.
void minimise(Hessian& hessian, Index nodes, double tolerance, Unknowns& theta, const Team& team) {
  const Index size = std::ssize(theta);
  const Unknowns diagonal = hessian.diagonal();
  Unknowns residual(size), direction(size), product(size);
  hessian.multiply(theta, product, team);
  for (Index k = 0; k < size; ++k) residual[k] = (k < nodes ? 1 : 0) - product[k];
  double previous = HUGE_VAL;
  for (int step = 0; step < kMostSteps; ++step) {
    team.throw_if_cancelled();
    double square = 0, largest = 0;
    for (Index k = 0; k < size; ++k) {
      const double term = residual[k] * residual[k] / diagonal[k];
      square += term;
      largest = std::max(largest, term);
    }
    if (largest <= tolerance * tolerance) return;
    const double momentum = square / std::exchange(previous, square);
    for (Index k = 0; k < size; ++k) {
      direction[k] = residual[k] / diagonal[k] + momentum * direction[k];
    }
    hessian.multiply(direction, product, team);
    const double length = square / kernels::dot(direction.data(), product.data(), size);
    if (!(length > 0 && length < HUGE_VAL)) break;
    for (Index k = 0; k < size; ++k) {
      theta[k] += length * direction[k];
      residual[k] -= length * product[k];
    }
  }
  throw SolverError("the score-matching refit did not converge");
}

class ScoreMatching : public Model {
 public:
  explicit ScoreMatching(Moments correlations) : correlations_(correlations) {}

  void refit(Network& network, double tolerance, const Team& team) override {
    const Index d = network.nodes();
    Unknowns theta(d, 1);
    for (const Link& link : network.links.all()) theta.push_back(-link.value);
    Hessian hessian(correlations_, network, team);
    minimise(hessian, d, tolerance, theta, team);
    for (Index j = 0; j < d; ++j) {
      // No residual varies more than its column.
      theta[j] = std::sqrt(std::max(theta[j], network.sigma[j] * network.sigma[j]));
      network.sigma[j] /= theta[j];
    }
    for (Index e = 0; e < network.links.size(); ++e) {
      Link& link = network.links[e];
      link.value = -theta[d + e] / (theta[link.a] * theta[link.b]);
      link.ridge *= theta[link.a] * theta[link.b];
    }
  }

  Moments implied() const override { return correlations_; }

  double curvature(double, double leftover_a, double leftover_b) const override {
    return (leftover_a + leftover_b) / 2;
  }

 private:
  Moments correlations_;
};

}  // namespace

std::unique_ptr<Model> score_matching(Moments correlations) {
  return std::make_unique<ScoreMatching>(correlations);
}

}  // namespace grank::refine
