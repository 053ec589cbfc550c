#include "rank/pair_search.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.hpp"
#include "support/gather.hpp"

namespace grank::rank {

void PairSearch::reset(const Ranking& ranking) {
  ranking_ = &ranking;
  taken_.clear();
}

bool PairSearch::is_taken(Pair pair) const { return std::ranges::binary_search(taken_, pair); }

const std::vector<Pair>& PairSearch::take_found() {
  if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
  const auto added = taken_.insert(taken_.end(), found_.begin(), found_.end());
  std::inplace_merge(taken_.begin(), added, taken_.end());
  return found_;
}

const std::vector<Pair>& PairSearch::take_close(double gap, Index most) {
  const double* values = ranking_->values();
  const auto n = static_cast<Row>(ranking_->size());
  found_.clear();
  for (Row lo = 0; lo + 1 < n; ++lo) {
    for (Row hi = lo + 1; hi < n && values[hi] - values[lo] <= gap; ++hi) {
      if (!is_taken({lo, hi})) found_.push_back({lo, hi});
      if (std::ssize(found_) == most) return take_found();
    }
  }
  return take_found();
}

/// An insertion sort of the moved residuals meets each crossed pair once. Returns false, with a
/// part of the list, once there are more than `most` new ones.
bool PairSearch::list_crossed(double t, double speed, Index most, std::vector<Pair>& crossed) {
  const double* values = ranking_->values();
  const double* rates = rates_.data();
  double* keys = keys_.data();
  Row* positions = positions_.data();
  const auto n = static_cast<Row>(ranking_->size());
  for (Row p = 0; p < n; ++p) {
    keys[p] = values[p] + t * rates[p];
    positions[p] = p;
  }
  crossed.clear();
  for (Row hi = 1; hi < n; ++hi) {
    const double key = keys[hi];
    if (key >= keys[hi - 1]) continue;
    const double beyond_rounding = key + 4e-16 * std::abs(key) + 1e-13 * t * speed;
    Row place = hi;
    for (; place > 0 && beyond_rounding < keys[place - 1]; --place) {
      keys[place] = keys[place - 1];
      positions[place] = positions[place - 1];
      if (!is_taken({positions[place], hi})) crossed.push_back({positions[place], hi});
      if (std::ssize(crossed) > most) return false;
    }
    keys[place] = key;
    positions[place] = hi;
  }
  return true;
}

const std::vector<Pair>& PairSearch::take_crossing(const double* velocity, double end, double gap,
                                                   Index wanted) {
  constexpr int kMostTrials = 24;
  const Index n = ranking_->size();
  gather(velocity, ranking_->order(), n, rates_.data());
  const double speed =
      kernels::vectors().moments(velocity, n, 0, 1).absolutes / static_cast<double>(n);
  found_.clear();
  if (!(speed > 0 && std::isfinite(speed))) return found_;

  double too_few = 0, too_many = HUGE_VAL;
  double t = std::isfinite(end) ? end : gap / speed;
  for (int trial = 0; trial < kMostTrials && too_many > 1.05 * too_few; ++trial) {
    const bool complete = list_crossed(t, speed, 2 * wanted, trial_);
    if (complete && (t == end || std::ssize(trial_) >= wanted / 3)) {
      found_.swap(trial_);
      break;
    }
    (complete ? too_few : too_many) = t;
    if (trial_.size() > found_.size()) found_.swap(trial_);
    if (too_few == 0) {
      t = std::min(t / 4, std::sqrt(t * gap / speed));
    } else {
      t = std::isfinite(too_many) ? std::sqrt(too_few * too_many) : 8 * t;
    }
  }
  return take_found();
}

}  // namespace grank::rank
