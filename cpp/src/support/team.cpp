#include "support/team.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace grank {
namespace {

constexpr int kMostThreads = 1024;
constexpr Index kLeastRangeCost = 100'000;
constexpr std::chrono::milliseconds kPollInterval{50};

int usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace

void Team::run(const Control& control, const std::function<void(const Team&)>& job) {
  if (control.threads < 0) throw InputError("threads must not be negative");
  Shared shared;
  const int size = control.threads > 0 ? control.threads : usable_cores();
  const Team team(std::min(size, kMostThreads), &shared, 1);
  auto finished = std::async(std::launch::async, [&] { job(team); });
  try {
    while (control.progress && finished.wait_for(kPollInterval) != std::future_status::ready) {
      if (!control.progress(std::min(1.0, shared.done.load()))) throw Cancelled();
    }
  } catch (...) {
    shared.cancelled = true;
    finished.wait();
    throw;
  }
  finished.get();
}

void Team::for_each(Index tasks, const std::function<void(Index, int)>& body) const {
  std::atomic<Index> next{0};
  std::mutex error_mutex;
  std::exception_ptr error;
  Index failed_task = tasks;
  const auto work = [&](int worker) {
    for (Index task = next++; task < tasks; task = next++) {
      try {
        throw_if_cancelled();
        body(task, worker);
      } catch (...) {
        next = tasks;
        const std::scoped_lock lock(error_mutex);
        if (task < failed_task) {
          failed_task = task;
          error = std::current_exception();
        }
      }
    }
  };
  shared_->crew.share(static_cast<int>(std::min<Index>(size_, tasks)), work);
  if (error) std::rethrow_exception(error);
}

void Team::for_ranges(Index items, Index item_cost,
                      const std::function<void(Index, Index)>& body) const {
  const Index length = std::max<Index>(1, kLeastRangeCost / std::max<Index>(1, item_cost));
  for_each((items + length - 1) / length,
           [&](Index task, int) { body(task * length, std::min(items, (task + 1) * length)); });
}

}  // namespace grank
