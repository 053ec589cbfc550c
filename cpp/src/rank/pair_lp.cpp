#include "rank/pair_lp.hpp"

#include <algorithm>
#include <cmath>

namespace grank::rank {
namespace {

/// Rounding in g would make dependent, unpenalised columns infeasible without this leeway.
constexpr double kLeeway = 1e-15;
/// If the LP holds a share s of all pairs, those that cross outside it seldom cost s^2 / 100 of
/// the loss. Below this share that is lost in rounding.
constexpr double kNegligibleShare = 3e-7;

}  // namespace

Index PairLp::batch() const { return std::max(4 * lp_.rows() + 20, std::ssize(his_) / 3); }

void PairLp::start(const Subproblem& problem, const Approach& approach, Care care,
                   const Iterate& point) {
  const double pairs = pair_count(problem.rows());
  std::vector<double> rhs, slack_bounds;
  variable_of_row_.clear();
  row_of_column_.clear();
  for (Index i = 0; i < problem.size(); ++i) {
    const double b = point.coef[i], g = point.gradient[i], w = problem.weights[i];
    const bool out_of_reach = b == 0 && pairs * (w - std::abs(g)) > 3 * approach.swaps + 30;
    if (out_of_reach && care == Care::likely_variables) continue;
    row_of_column_.push_back(std::ssize(rhs));
    variable_of_row_.push_back(i);
    // Where b is not 0, s counts from its bound, which keeps the right-hand side small.
    rhs.push_back(pairs * (b == 0 ? g : g - std::copysign(w, b)));
    slack_bounds.push_back(pairs * (b == 0 ? std::max(w, kLeeway) : kLeeway));
  }
  lp_.reset(rhs, slack_bounds);
  for (Index r = 0; r < lp_.rows(); ++r) {
    const double b = point.coef[variable_of_row_[r]];
    const double range = 2 * pairs * problem.weights[variable_of_row_[r]];
    if (b == 0 || range == 0) continue;
    lp_.add_column(-b, b > 0 ? -range : 0, b > 0 ? 0 : range);
    lp_.row(r)[lp_.cols() - 1] = 1;
    row_of_column_.push_back(r);
  }

  his_.clear();
  los_.clear();
  search_.reset(point.ranking);
  const double swaps = approach.arrived
                           ? approach.swaps
                           : std::min(approach.swaps, 20.0 * static_cast<double>(batch()));
  const double wanted = 6 * swaps + 2 * static_cast<double>(lp_.rows()) + 16;
  gap_ = wanted / (2 * pairs * approach.density);
  add_pairs(problem, point.ranking, search_.take_close(gap_, static_cast<Index>(3 * wanted)));
}

void PairLp::add_pairs(const Subproblem& problem, const Ranking& ranking,
                       const std::vector<Pair>& pairs) {
  const Index first = std::ssize(his_);
  for (const auto [lo, hi] : pairs) {
    const Row low = ranking.order()[lo], high = ranking.order()[hi];
    const auto differs = [&](Index i) {
      return problem.columns[i][high] != problem.columns[i][low];
    };
    if (std::ranges::none_of(variable_of_row_, differs)) continue;
    los_.push_back(low);
    his_.push_back(high);
    lp_.add_column(ranking.values()[hi] - ranking.values()[lo], 0, 2);
  }
  for (Index r = 0; r < lp_.rows(); ++r) {
    const double* column = problem.columns[variable_of_row_[r]];
    double* entries = lp_.row(r) + std::ssize(row_of_column_);
    for (Index p = first; p < std::ssize(his_); ++p) entries[p] = column[his_[p]] - column[los_[p]];
  }
}

/// Adds pairs that cross as b moves by t * direction, for t up to `end`. False if none does.
bool PairLp::add_crossing(const Subproblem& problem, const std::vector<double>& direction,
                          double end, Iterate& point) {
  step_.assign(problem.size(), 0);
  for (Index r = 0; r < std::ssize(direction); ++r) step_[variable_of_row_[r]] = direction[r];
  double* velocity = point.residuals.data();
  problem.subtract_fit(nullptr, step_, velocity);
  const auto& pairs = search_.take_crossing(velocity, end, gap_, batch());
  add_pairs(problem, point.ranking, pairs);
  return !pairs.empty();
}

bool PairLp::widen(const Subproblem& problem, const Ranking& ranking) {
  const double range = ranking.values()[ranking.size() - 1] - ranking.values()[0];
  for (bool covered = false; !covered; gap_ *= 2) {
    covered = !(gap_ > 0 && gap_ < range);
    const auto& pairs = search_.take_close(covered ? range : gap_, 3 * batch());
    add_pairs(problem, ranking, pairs);
    if (!pairs.empty()) return true;
  }
  return false;
}

void PairLp::read_vertex(const Subproblem& problem, Iterate& point) {
  const Index first_pair = std::ssize(row_of_column_);
  const auto pins_at_zero = [&](Index q) {
    return q < first_pair && (q >= lp_.rows() || point.coef[variable_of_row_[q]] == 0);
  };
  std::vector<double> costs;
  std::vector<Index> zeros;
  for (const Index q : lp_.basis()) {
    double cost = 0;
    if (pins_at_zero(q)) {
      zeros.push_back(variable_of_row_[row_of_column_[q]]);
      cost = -point.coef[zeros.back()];
    } else if (q >= first_pair) {
      const Index p = q - first_pair;
      cost = problem.response[his_[p]] - problem.response[los_[p]];
      for (Index r = 0; r < lp_.rows(); ++r)
        cost -= lp_.row(r)[q] * point.coef[variable_of_row_[r]];
    }
    costs.push_back(cost);
  }
  const std::vector<double> step = lp_.duals_for(costs);
  for (Index r = 0; r < lp_.rows(); ++r) point.coef[variable_of_row_[r]] += step[r];
  for (const Index i : zeros) point.coef[i] = 0;

  const double unit = score_step(problem.rows());
  for (Index p = 0; p < std::ssize(his_); ++p) {
    const double shift = unit * lp_.values()[first_pair + p];
    if (shift == 0) continue;
    point.scores[his_[p]] -= shift;
    point.scores[los_[p]] += shift;
  }
}

bool PairLp::finish(const Subproblem& problem, const Approach& approach, Care care,
                    Index most_pairs, Iterate& point) {
  start(problem, approach, care, point);
  trusting_ = false;
  if (lp_.rows() == 0) return true;
  bool guessing = care != Care::highs_only;
  while (std::ssize(his_) <= most_pairs) {
    team_.throw_if_cancelled();
    lp::Status status = guessing ? lp_.guess() : lp::Status::failed;
    const bool guessed = status != lp::Status::failed;
    if (!guessed) status = lp_.solve();
    if (status == lp::Status::failed) return false;
    if (status == lp::Status::optimal) {
      trusting_ = care == Care::likely_variables &&
                  static_cast<double>(lp_.cols()) < kNegligibleShare * pair_count(problem.rows());
      if (!trusting_ && add_crossing(problem, lp_.duals(), 1, point)) continue;
      read_vertex(problem, point);
      return std::ranges::all_of(point.coef, [](double b) { return std::abs(b) < 1e100; });
    }
    const bool cut = add_crossing(problem, lp_.ray(), HUGE_VAL, point);
    if (cut) continue;
    if (!guessed && !widen(problem, point.ranking)) return false;
    guessing = false;
  }
  return false;
}

}  // namespace grank::rank
