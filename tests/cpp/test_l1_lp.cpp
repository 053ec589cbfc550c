// The l1 LP's two solvers against each other, and its certificate against false proofs.
#include <cmath>

#include "check.hpp"
#include "gram/l1_highs.hpp"
#include "gram/l1_path.hpp"
#include "gram/products.hpp"
#include "samples.hpp"

namespace grank::testing {
namespace {

using gram::L1Problem;
using gram::Vertex;

constexpr Index kCols = 40;

/// Calls check(problem, team) on the first column of CLIME, with weights of every kind.
template <class Check>
void with_problem(Index rows, const Check& check) {
  const Vector values = chain(rows, kCols, 1);
  Team::run({}, [&](const Team& team) {
    const Matrix moments = gram::second_moments({values.data(), rows, kCols, rows}, team);
    L1Problem problem{gram::symmetric_view(moments), Vector(kCols), Vector(kCols, 1)};
    problem.target[0] = 1;
    problem.weights[2] = HUGE_VAL;
    problem.weights[5] = 0;
    problem.weights[7] = 0.3;
    check(problem, team);
  });
}

TEST(highs_and_the_walk_agree_down_the_path_and_back) {
  with_problem(60, [](const L1Problem& problem, const Team& team) {
    gram::L1Walk walk(problem);
    walk.start();
    Vertex last;
    for (const double penalty : {2.0, 0.5, 0.1, 0.02, 0.0, 0.05, 0.3}) {
      walk.move_to(penalty, team);
      const auto walked = gram::prove_optimal(problem, penalty, walk.vertex());
      for (const Vertex& start : {Vertex(), last}) {
        last = gram::solve_in_highs(problem, penalty, start, team).vertex;
        gram::L1Walk refiner(problem);
        refiner.adopt(last, penalty);
        const auto solved = gram::prove_optimal(problem, penalty, refiner.vertex());
        CHECK(walked && solved && std::abs(walked->objective - solved->objective) < 1e-9);
      }
    }
  });
}

TEST(both_solvers_prove_a_penalty_infeasible) {
  with_problem(12, [](const L1Problem& problem, const Team& team) {
    gram::L1Path path(problem);
    const double needed = path.solve(0.001, team).needed_penalty.value_or(0);
    CHECK(needed > 0.001 && !path.solve(needed * 1.001, team).needed_penalty);
    const gram::HighsAnswer answer = gram::solve_in_highs(problem, needed * 0.999, {}, team);
    CHECK(gram::prove_infeasible(problem, needed * 0.999, answer.ray).has_value());
    CHECK(!gram::prove_infeasible(problem, needed * 1.001, answer.ray));
  });
}

// With correlation 1/2 and a penalty of 1/2, b = (1/2, 0) and y = (1, 0) are optimal.
TEST(the_certificate_rejects_each_kind_of_false_proof) {
  const Vector moments{1, 0.5, 0.5, 1};
  const L1Problem problem{{moments.data(), 2, 2}, {1, 0}, {1, 1}};
  const auto proves = [&](Index variable, double b, double y) {
    return gram::prove_optimal(problem, 0.5, {{{variable, 1, b}}, {{0, 1, y}}}).has_value();
  };
  CHECK(proves(0, 0.5, 1));
  CHECK(!proves(0, 0.500001, 1));  // Both feasible, with a gap.
  CHECK(!proves(0, 0.4, 0.8));     // No gap, but b is infeasible.
  CHECK(!proves(1, 1, 2));         // No gap, but y is infeasible.
  CHECK(!proves(0, NAN, 1));
  CHECK(!gram::prove_infeasible(problem, 0.5, {{0, 1, 1}}));
}

}  // namespace
}  // namespace grank::testing
