// A problem small enough to solve on paper. With x = (-1, -1, 1, 1) and y = (-1.25, -0.25, 0.25,
// 1.25), the loss is (2 + |0.5 - 2b| + 2 |1.5 - 2b| + |2.5 - 2b|) / 6. At a weight of 1 the optimum
// is b = 0.25, where the middle rows tie, and its value is 1.25.
#include <algorithm>

#include "check.hpp"
#include "rank/certificate.hpp"
#include "samples.hpp"

namespace grank::testing {
namespace {

constexpr double kAllowedGap = 1e-9;

/// Takes the dual in twelfths, in which phi is (-6, -2, 2, 6).
rank::Certificate certify(double coef, const Vector& twelfths) {
  const Vector x{-1, -1, 1, 1}, y{-1.25, -0.25, 0.25, 1.25};
  Matrix columns(4, 1);
  std::ranges::copy(x, columns.column(0));
  rank::Certificate proof;
  Team::run({}, [&](const Team& team) {
    const rank::Design design(columns, 1, team);
    const rank::Subproblem problem{&design, y.data(), {0}, {design.column(0)}, {1}};
    rank::Iterate point(4);
    point.coef = {coef};
    point.ranking.sort(y.data());
    for (Index k = 0; k < 4; ++k) point.scores[k] = twelfths[k] / 12;
    proof = rank::certify(problem, point);
  });
  return proof;
}

TEST(accepts_the_optimum) {
  const rank::Certificate proof = certify(0.25, {-6, 0, 0, 6});
  CHECK(proof.proves(kAllowedGap));
  CHECK(std::abs(proof.objective - 1.25) < 1e-15);
}

TEST(rejects_wrong_coefficients) {
  for (const double coef : {0.0, 0.25 - 1e-7, 0.25 + 1e-7, -0.25}) {
    CHECK(!certify(coef, {-6, 0, 0, 6}).proves(kAllowedGap));
  }
}

TEST(rejects_a_feasible_dual_that_is_not_optimal) {
  const rank::Certificate proof = certify(0.25, {-3, 0, 0, 3});
  CHECK(proof.hull_excess < 1e-15 && proof.bound_excess == 0);
  CHECK(!proof.proves(kAllowedGap));
}

// Each of the false proofs below closes the gap, so that only one check can catch it.

TEST(rejects_a_dual_beyond_the_penalty) {
  const rank::Certificate proof = certify(0, {-6, -2, 2, 6});
  CHECK(proof.gap < 1e-15 && proof.hull_excess < 1e-15);
  CHECK(!proof.proves(kAllowedGap));
}

TEST(rejects_a_dual_outside_the_hull) {
  const rank::Certificate proof = certify(0, {-6.5, 0.5, -0.5, 6.5});
  CHECK(proof.gap < 1e-15 && proof.bound_excess < 1e-15);
  CHECK(!proof.proves(kAllowedGap));
}

TEST(rejects_a_dual_that_does_not_sum_to_zero) {
  const rank::Certificate proof = certify(0.25, {-5, 1, 1, 7});
  CHECK(proof.gap < 1e-15 && proof.bound_excess < 1e-15);
  CHECK(!proof.proves(kAllowedGap));
}

TEST(rejects_a_gap_that_is_not_a_number) {
  rank::Certificate proof;
  proof.gap = std::nan("");
  CHECK(!proof.proves(kAllowedGap));
}

}  // namespace
}  // namespace grank::testing
