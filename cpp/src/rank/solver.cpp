// The gradient of all columns is bound by memory when it is taken for one regression. So a thread
// keeps a batch of regressions going, and takes their gradients in one matrix product.
#include "rank/solver.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace grank::rank {
namespace {

class Batch {
 public:
  Batch(const Design& design, Index capacity, const SolveOptions& options, const Team& team)
      : design_(design),
        options_(options),
        team_(team),
        stride_(((design.rows() + 15) / 16 | 1) * 16),
        solver_(design.rows(), options.guess_vertex ? Care::likely_variables : Care::highs_only,
                team),
        sets_(capacity),
        tasks_(capacity),
        duals_(stride_ * capacity),
        gradients_(design.cols(), capacity) {}

  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == std::ssize(sets_); }

  void add(Index task, const std::function<void(Index, Problem&)>& describe) {
    tasks_[size_] = task;
    describe(task, sets_[size_].problem());
    sets_[size_].begin(design_, lasso_, team_);
    solve(size_++);
  }

  /// Hands out the regressions that are done, and takes the others a round further.
  Index advance(std::vector<Solution>& solutions) {
    design_.multiply({duals_.data(), size_, stride_, 1}, gradients_);
    const Index before = std::exchange(size_, 0);
    for (Index slot = 0; slot < before; ++slot) {
      if (sets_[slot].review(gradients_.column(slot))) {
        solutions[tasks_[slot]] = sets_[slot].solution();
        continue;
      }
      if (slot != size_) std::swap(sets_[size_], sets_[slot]);
      tasks_[size_] = tasks_[slot];
      solve(size_++);
    }
    return before - size_;
  }

 private:
  void solve(Index slot) {
    sets_[slot].solve(solver_);
    std::copy_n(solver_.dual(), design_.rows(), duals_.data() + slot * stride_);
    if (options_.dual != nullptr) std::copy_n(solver_.dual(), design_.rows(), options_.dual);
  }

  const Design& design_;
  const SolveOptions& options_;
  const Team& team_;
  Index stride_;
  Index size_ = 0;
  ExactSolver solver_;
  gram::Lasso lasso_;
  std::vector<WorkingSet> sets_;
  std::vector<Index> tasks_;
  Buffer<float> duals_;
  Matrix gradients_;
};

}  // namespace

std::vector<Solution> solve_all(const Design& design, Index count,
                                const std::function<void(Index, Problem&)>& describe,
                                const Team& team, const SolveOptions& options) {
  std::vector<Solution> solutions(count);
  const Index capacity = std::min(count, 4 * std::clamp<Index>(2'000'000 / design.rows(), 1, 8));
  const Index workers = std::min({Index{team.size()}, count, 1 + count * design.rows() / 2000});
  std::atomic<Index> next{0};
  team.for_each(workers, [&](Index, int) {
    Batch batch(design, capacity, options, team);
    try {
      do {
        for (Index task = 0; !batch.full() && (task = next++) < count;) {
          team.throw_if_cancelled();
          batch.add(task, describe);
        }
        const Index done = batch.advance(solutions);
        team.advance(static_cast<double>(done) / static_cast<double>(count));
      } while (!batch.empty() || next < count);
    } catch (...) {
      next = count;
      throw;
    }
  });
  return solutions;
}

}  // namespace grank::rank
