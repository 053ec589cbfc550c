// Solves a subproblem exactly: Newton steps, the pair LP, and the certificate.
#pragma once

#include <optional>
#include <vector>

#include "rank/certificate.hpp"
#include "rank/pair_lp.hpp"

namespace grank::rank {

/// A rough solution stops short of the LP, and is enough to tell which other columns are needed.
enum class Effort : std::uint8_t { rough, rough_if_tied, exact };

/// The workspace of one thread.
class ExactSolver {
 public:
  ExactSolver(Index n, Care care, const Team& team)
      : team_(team), point_(n), newton_(team), pair_lp_(n, team), care_(care), perturbed_(n) {}

  /// Solves from `coef`, or throws SolverError. A rough solution has no certificate.
  std::optional<Certificate> solve(Subproblem& problem, std::vector<double>& coef, Effort effort);

  /// The dual, or the rank scores of a rough solution.
  const double* dual() const { return point_.scores.data(); }

 private:
  std::optional<Certificate> solve_point(Subproblem& problem, Effort effort);
  Certificate solve_empty(const Subproblem& problem);
  std::optional<Certificate> finish(const Subproblem& problem, const double* response,
                                    const Approach& approach, Index most_pairs, double allowed_gap);
  std::optional<Certificate> solve_tied(Subproblem& problem, double noise);
  std::optional<Certificate> solve_crowded(const Subproblem& problem);
  Approach approach_perturbed(Subproblem& problem, double noise);

  const Team& team_;
  Iterate point_;
  Newton newton_;
  PairLp pair_lp_;
  Care care_;
  Buffer<double> perturbed_;
  double scale_ = 1;
};

}  // namespace grank::rank
