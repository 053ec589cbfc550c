// Parallel loops. A team carries exceptions, cancellation and progress.
#pragma once

#include <atomic>
#include <functional>

#include "grank/basics.hpp"
#include "support/crew.hpp"

namespace grank {

class Team {
 public:
  /// Runs `job` on a thread of its own while the caller serves control.progress. HiGHS ties its
  /// scheduler to a thread, so this also keeps ours apart from the host's.
  static void run(const Control& control, const std::function<void(const Team&)>& job);

  int size() const { return size_; }

  /// Calls body(task, worker) for each task, with worker < size(). If tasks throw, the error of
  /// the first one is rethrown, whatever the number of threads.
  void for_each(Index tasks, const std::function<void(Index, int)>& body) const;

  /// Calls body(first, last) on ranges that cover the items and are long enough to pay for a
  /// thread. `item_cost` is roughly the number of values that an item touches.
  void for_ranges(Index items, Index item_cost,
                  const std::function<void(Index, Index)>& body) const;

  /// A team of one for the inside of a task. It shares cancellation and reports no progress.
  Team solo() const { return {1, shared_, 0}; }

  /// The same team, for a stage that is `share` of its work.
  Team stage(double share) const { return {size_, shared_, share_ * share}; }

  /// Records that a further `share` of this team's work is done.
  void advance(double share) const { shared_->done += share_ * share; }

  bool cancelled() const { return shared_->cancelled.load(std::memory_order_relaxed); }
  void throw_if_cancelled() const {
    if (cancelled()) throw Cancelled();
  }

 private:
  struct Shared {
    std::atomic<bool> cancelled{false};
    std::atomic<double> done{0};
    Crew crew;
  };
  Team(int size, Shared* shared, double share) : size_(size), shared_(shared), share_(share) {}

  int size_;
  Shared* shared_;
  double share_;
};

}  // namespace grank
