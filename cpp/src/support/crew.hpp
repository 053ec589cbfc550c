// Helper threads that stay for the length of a job. A fit has dozens of parallel loops of under a
// millisecond, and a new thread would arrive after each had ended.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace grank {

class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Calls work(0), and work(1) to work(size - 1) on the helpers that come before it returns. So
  /// work(0) must be able to do everything, and `work` must not throw.
  void share(int size, const std::function<void(int)>& work);

 private:
  void hire(int helpers);
  void announce(int size, const std::function<void(int)>* work);
  void serve(int worker);
  /// Returns with the mutex held.
  std::unique_lock<std::mutex> await(const std::function<bool()>& ready);

  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void(int)>* work_ = nullptr;
  int size_ = 0;
  std::atomic<std::uint64_t> round_{0};
  std::atomic<int> busy_{0};
  std::atomic<bool> engaged_{false}, dismissed_{false};
};

}  // namespace grank
