// A sorted random sample of a column, from which the safeguards read its shape.
#pragma once

#include "prepare/draft.hpp"
#include "rank/ranking.hpp"

namespace grank::prepare {

struct Marginal {
  double skew = 0;       ///< From the median and the outer deciles: -1 to 1.
  double tie_share = 0;  ///< The chance that two values are equal.
  double tie_step =
      0;  ///< For a typical tied pair: the distance to the next level, in the data's units.
  double tie_mass = 0;  ///< Likewise, the share of the rows in its group.
};

class Profile {
 public:
  Profile(const Draft& draft, Index sample_size);

  /// Samples the values of column j.
  void read(Index j);

  Index size() const { return size_; }
  double operator[](Index position) const { return ranking_.values()[position]; }
  /// The value with this share of the sample beyond it: above for `side` 1, below for -1.
  double tail_value(double share, int side) const;
  double median() const { return ((*this)[(size_ - 1) / 2] + (*this)[size_ / 2]) / 2; }

  /// `scale` is the column's SD in the data's units.
  Marginal marginal(double scale) const;

 private:
  const Draft& draft_;
  rank::Ranking ranking_;
  std::vector<double> keys_;
  Index size_ = 0;
};

/// Call it before any step that would part equal values.
std::vector<Marginal> measure_marginals(const Draft& draft, const Team& team);

}  // namespace grank::prepare
