// Empirical Bayes for the partial correlations: a spike at 0, and a mixture of narrow normals
// whose weights are learnt. It is symmetric, so the sign of a column has no effect.
#pragma once

#include <vector>

#include "support/team.hpp"

namespace grank::refine {

struct Measurement {
  double value, variance;
};

struct Posterior {
  double mean;
  double probability;  ///< Of not being 0.
};

class Prior {
 public:
  Prior(double rows, Index nodes);

  /// Moves the weights towards their maximum likelihood, and then applies them. Those of the
  /// `pairs` that are not measured are taken to lie within the noise.
  std::vector<Posterior> learn(const std::vector<Measurement>& measured, double pairs,
                               const Team& team);

  /// From now on, the weights are drawn towards the present ones of `other`.
  void lean_on(const Prior& other);

 private:
  /// Half of N(centre, variance), and half of its mirror image.
  struct Component {
    double centre, variance, weight;
  };
  /// For each measurement and component: the density, and the density times the posterior mean.
  struct Evidence {
    std::vector<double> density, moment;
  };

  Evidence weigh(const std::vector<Measurement>& measured, const Team& team) const;
  void fit_weights(const std::vector<Measurement>& measured, const Evidence& evidence,
                   double pairs);

  std::vector<Component> components_;
  std::vector<double> imagined_;  ///< The pairs that each component has before any is measured.
  double bar_;  ///< In standard errors. Screening finds nearly all the values beyond it.
};

}  // namespace grank::refine
