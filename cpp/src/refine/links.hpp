// A sparse precision matrix, held as partial correlations and residual SDs.
#pragma once

#include <utility>
#include <vector>

#include "support/sparse_vector.hpp"

namespace grank::refine {

struct Link {
  Index a = 0, b = 0;      ///< a < b.
  double value = 0;        ///< The partial correlation.
  double ridge = 0;        ///< At a fit, the loss of one row falls at the rate ridge * value.
  double kept = 0;         ///< The share of its de-biased value that shrinkage leaves.
  double probability = 0;  ///< That it is an edge.
  bool required = false;

  std::pair<Index, Index> ends() const { return {a, b}; }
};

struct Neighbour {
  Index node, link;
};

class Links {
 public:
  /// `links` are ordered by their ends.
  Links(std::vector<Link> links, Index nodes) : links_(std::move(links)), around_(nodes) {
    for (Index e = 0; e < size(); ++e) {
      around_[links_[e].a].push_back({links_[e].b, e});
      around_[links_[e].b].push_back({links_[e].a, e});
    }
  }

  Index size() const { return std::ssize(links_); }
  Link& operator[](Index e) { return links_[e]; }
  const Link& operator[](Index e) const { return links_[e]; }
  const std::vector<Link>& all() const { return links_; }
  /// By increasing node.
  const std::vector<Neighbour>& around(Index j) const { return around_[j]; }

 private:
  std::vector<Link> links_;
  std::vector<std::vector<Neighbour>> around_;
};

struct Network {
  Links links;
  std::vector<double> sigma;

  Index nodes() const { return std::ssize(sigma); }

  /// Of column j on its neighbours.
  SparseVector regression(Index j) const {
    SparseVector coef;
    coef.reserve(links.around(j).size());
    for (const auto [i, e] : links.around(j)) {
      coef.push_back({i, links[e].value * sigma[j] / sigma[i]});
    }
    return coef;
  }
};

}  // namespace grank::refine
