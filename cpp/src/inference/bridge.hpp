// How the correlation of two coded columns follows from that of the Gaussians that were cut.
#pragma once

#include "prepare/table.hpp"

namespace grank::inference {

/// Mehler's formula: coded = sum over k of a_k b_k latent^k, for Hermite coefficients a and b.
class Bridge {
 public:
  struct Point {
    double coded, slope;
  };

  Bridge(const prepare::Table& table, Index a, Index b);

  Point at(double latent) const;
  double latent(double coded) const;

 private:
  const double *a_, *b_;
  Index terms_;
  /// A continuity correction, worth about half a row: an empty cell would otherwise give +-1.
  double least_slope_;
};

}  // namespace grank::inference
