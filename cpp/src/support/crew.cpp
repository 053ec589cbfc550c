#include "support/crew.hpp"

#include <chrono>
#include <system_error>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace grank {
namespace {

/// On a virtual machine, Linux leaves a new thread queued behind its parent for milliseconds while
/// other cores idle. Barring it from this core for a moment moves it.
void move_off_this_core([[maybe_unused]] std::thread& thread) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

}  // namespace

Crew::~Crew() {
  dismissed_ = true;
  announce(0, nullptr);
  for (std::thread& helper : helpers_) helper.join();
}

std::unique_lock<std::mutex> Crew::await(const std::function<bool()>& ready) {
  // Waking a sleeping core takes longer than most waits last.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (!ready() && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, ready);
  return lock;
}

void Crew::announce(int size, const std::function<void(int)>* work) {
  {
    const std::scoped_lock lock(mutex_);
    size_ = size;
    work_ = work;
    ++round_;
  }
  changed_.notify_all();
}

void Crew::serve(int worker) {
  for (std::uint64_t seen = 0;;) {
    auto lock = await([&] { return round_ != seen; });
    if (dismissed_) return;
    seen = round_;
    if (worker >= size_) continue;
    const auto* work = work_;
    ++busy_;
    lock.unlock();
    (*work)(worker);
    lock.lock();
    if (--busy_ == 0) changed_.notify_all();
  }
}

void Crew::hire(int helpers) {
  try {
    while (std::ssize(helpers_) < helpers) {
      helpers_.emplace_back(&Crew::serve, this, static_cast<int>(helpers_.size()) + 1);
      move_off_this_core(helpers_.back());
    }
  } catch (const std::system_error&) {
    return;  // The threads that did start take all the work.
  }
}

void Crew::share(int size, const std::function<void(int)>& work) {
  // A loop inside a loop runs on its own thread.
  if (size <= 1 || engaged_.exchange(true)) return work(0);
  hire(size - 1);
  announce(size, &work);
  work(0);
  announce(0, nullptr);
  await([&] { return busy_ == 0; });
  engaged_ = false;
}

}  // namespace grank
