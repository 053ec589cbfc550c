#include "inference/cuts.hpp"

#include <algorithm>
#include <cmath>

#include "gram/products.hpp"
#include "inference/bridge.hpp"
#include "kernels/vectors.hpp"
#include "support/normal.hpp"

namespace grank::inference {
namespace {

constexpr Index kMostNeighbours = 16;
constexpr Index kMostNodes = 2 * kMostNeighbours + 2;

/// The best-scored partners of each column, above a bar that chance passes for every other column.
Neighbourhoods suspects(const std::vector<double>& scores, Index d) {
  const double bar = -normal_quantile(0.25 / static_cast<double>(d));
  Neighbourhoods chosen;
  chosen.reserve(d);
  for (Index j = 0; j < d; ++j) {
    SparseVector evidence;
    for (Index i = 0; i < d; ++i) {
      const double score = i == j ? 0 : scores[pair_place(std::min(i, j), std::max(i, j), d)];
      if (score > bar) evidence.push_back({i, score});
    }
    chosen.push_back(strongest(std::move(evidence), kMostNeighbours));
  }
  return chosen;
}

/// The correlations before the cuts, and how fast the coded ones move with them.
struct Latent {
  Latent(const Sample& sample, const Team& team)
      : correlations(sample.table.cols(), sample.table.cols()),
        slopes(sample.table.cols(), sample.table.cols()) {
    team.for_each(correlations.cols(), [&](Index a, int) {
      correlations(a, a) = slopes(a, a) = 1;
      for (Index b = 0; b < a; ++b) {
        const Bridge bridge(sample.table, a, b);
        correlations(a, b) = correlations(b, a) = bridge.latent(sample.correlations(b, a));
        slopes(a, b) = slopes(b, a) = bridge.at(correlations(b, a)).slope;
      }
    });
  }

  Matrix correlations, slopes;
};

/// The regressions of a pair's ends, which are the last two nodes, on the other nodes.
class Regressions {
 public:
  /// Latent correlations are estimated one by one and may be indefinite, so this eliminates by
  /// LDL'.
  void solve(const Matrix& correlations, const std::vector<Index>& nodes) {
    const Index size = std::ssize(nodes), given = size - 2;
    for (Index c = 0; c < size; ++c) {
      for (Index r = c; r < size; ++r) work_(r, c) = correlations(nodes[r], nodes[c]);
    }
    for (Index k = 0; k < given; ++k) {
      for (Index c = k + 1; c < size; ++c) {
        const double factor = work_(c, k) / work_(k, k);
        for (Index r = c; r < size; ++r) work_(r, c) -= factor * work_(r, k);
      }
    }
    for (Index end = 0; end < 2; ++end) {
      double* weights = residuals.column(end);
      weights[given + end] = 1;
      weights[given + 1 - end] = 0;
      for (Index k = given - 1; k >= 0; --k) {
        double sum = 0;
        for (Index r = k + 1; r < size; ++r) sum += work_(r, k) * weights[r];
        weights[k] = -sum / work_(k, k);
      }
    }
    explained = correlations(nodes[given], nodes[given + 1]) - work_(given + 1, given);
    spread =
        std::sqrt(std::max(work_(given, given), 0.0) * std::max(work_(given + 1, given + 1), 0.0));
  }

  Matrix residuals{kMostNodes, 2};  ///< The weights of the nodes in the residual of each end.
  double explained = 0;             ///< The pair's correlation, if its partial one were 0.
  double spread = 0;                ///< The product of the residuals' SDs.

 private:
  Matrix work_{kMostNodes, kMostNodes};
};

/// One thread's room for comparing a pair's regressions before and after the cuts.
class Comparison {
 public:
  Comparison(const Sample& sample, const Latent& latent, const Neighbourhoods& given)
      : sample_(sample), latent_(latent), given_(given) {}

  CutEffect effect(Index a, Index b) {
    list_nodes(given_, a, b, nodes_);
    coded_.solve(sample_.correlations, nodes_);
    uncut_.solve(latent_.correlations, nodes_);
    const Bridge bridge(sample_.table, a, b);
    const double explained = std::clamp(uncut_.explained, -1.0, 1.0);
    const Bridge::Point null = bridge.at(explained);
    const double offset = (null.coded - coded_.explained) / coded_.spread;
    const double freedom = coded_.spread * coded_.spread / variance(null);
    if (!(std::abs(offset) < 1 && freedom > 0)) return {.freedom = 0};
    const double gap = latent_.correlations(b, a) - explained;
    const double slope =
        std::abs(gap) < 1e-6 ? null.slope : (sample_.correlations(b, a) - null.coded) / gap;
    return {offset, std::max(slope, 0.0) * uncut_.spread / coded_.spread, std::min(freedom, 1.0)};
  }

 private:
  /// Of the pair's correlation minus null.coded, times the rows. To first order that is a mean of
  /// x'Mx, whose variance is 2 tr(MSMS) for Gaussian x with correlations S.
  double variance(Bridge::Point null) {
    const Index size = std::ssize(nodes_);
    const double *u = uncut_.residuals.column(0), *v = uncut_.residuals.column(1);
    for (Index c = 0; c < size; ++c) {
      for (Index r = 0; r < size; ++r) {
        moments_(r, c) = sample_.correlations(nodes_[r], nodes_[c]);
        form_(r, c) =
            (u[r] * v[c] + v[r] * u[c]) / 2 * null.slope / latent_.slopes(nodes_[r], nodes_[c]);
        product_(r, c) = 0;
      }
    }
    moments_(size - 1, size - 2) = moments_(size - 2, size - 1) = coded_.explained;
    form_(size - 1, size - 2) = form_(size - 2, size - 1) = 0.5;
    // A correlation is divided by its two SDs, which puts this on the diagonal.
    for (Index c = 0; c < size; ++c) {
      form_(c, c) -= kernels::dot(form_.column(c), moments_.column(c), size);
    }
    const auto corner = [&](auto block) { return gram::part(block, 0, 0, size, size); };
    kernels::dense().add_product(corner(gram::block(form_)), corner(gram::block(moments_)), 1,
                                 corner(gram::writable(product_)));
    double trace = 0;
    for (Index c = 0; c < size; ++c) {
      for (Index r = 0; r < size; ++r) trace += product_(r, c) * product_(c, r);
    }
    return 2 * trace;
  }

  const Sample& sample_;
  const Latent& latent_;
  const Neighbourhoods& given_;
  std::vector<Index> nodes_;
  Regressions coded_, uncut_;
  Matrix moments_{kMostNodes, kMostNodes}, form_{kMostNodes, kMostNodes},
      product_{kMostNodes, kMostNodes};
};

}  // namespace

std::vector<CutEffect> cut_effects(const Sample& sample, const std::vector<double>& scores,
                                   const Team& team) {
  const Index d = sample.table.cols();
  const Neighbourhoods given = suspects(scores, d);
  const Latent latent(sample, team);
  std::vector<CutEffect> effects(scores.size());
  team.for_each(d - 1, [&](Index a, int) {
    Comparison comparison(sample, latent, given);
    for (Index b = a + 1; b < d; ++b) effects[pair_place(a, b, d)] = comparison.effect(a, b);
    team.advance(static_cast<double>(d - 1 - a) / static_cast<double>(effects.size()));
  });
  return effects;
}

}  // namespace grank::inference
