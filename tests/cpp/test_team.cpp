#include <thread>
#include <vector>

#include "check.hpp"
#include "support/team.hpp"

namespace grank::testing {
namespace {

void wait_to_be_cancelled(const Team& team) {
  team.for_each(team.size(), [&](Index, int) {
    while (!team.cancelled()) std::this_thread::yield();
    team.solo().throw_if_cancelled();
  });
}

TEST(each_task_runs_once_and_workers_do_not_overlap) {
  std::vector<int> runs(1000), by_worker(4);
  Team::run({4, {}}, [&](const Team& team) {
    team.for_each(1000, [&](Index task, int worker) {
      ++runs.at(task);
      ++by_worker.at(worker);
    });
  });
  CHECK(runs == std::vector<int>(1000, 1));
  CHECK(by_worker[0] + by_worker[1] + by_worker[2] + by_worker[3] == 1000);
}

TEST(many_short_loops_may_nest) {
  std::vector<int> runs(12);
  Team::run({4, {}}, [&](const Team& team) {
    for (int loop = 0; loop < 300; ++loop) {
      team.for_each(3, [&](Index outer, int) {
        team.for_each(4, [&](Index inner, int) { ++runs.at(4 * outer + inner); });
      });
    }
  });
  CHECK(runs == std::vector<int>(12, 300));
}

TEST(ranges_cover_each_item_once) {
  for (const Index cost : {0, 7'000, 10'000'000}) {
    std::vector<int> runs(101);
    Team::run({3, {}}, [&](const Team& team) {
      team.for_ranges(101, cost, [&](Index first, Index last) {
        for (Index item = first; item < last; ++item) ++runs.at(item);
      });
    });
    CHECK(runs == std::vector<int>(101, 1));
  }
}

TEST(the_error_of_the_first_failing_task_is_thrown) {
  const auto job = [](const Team& team) {
    team.for_each(100, [](Index task, int) {
      // A later task fails sooner.
      if (task == 7) std::this_thread::sleep_for(std::chrono::milliseconds(20));
      if (task >= 7) throw SolverError("task " + std::to_string(task) + ".");
    });
  };
  for (const int threads : {1, 2, 8}) {
    CHECK(throws<SolverError>([&] { Team::run({threads, {}}, job); }, "task 7."));
  }
}

TEST(progress_cancels_by_its_answer_or_by_an_error) {
  const Control refusing{3, [](double) { return false; }};
  CHECK(throws<Cancelled>([&] { Team::run(refusing, wait_to_be_cancelled); }));
  const Control failing{3, [](double) -> bool { throw std::domain_error("from the host"); }};
  CHECK(throws<std::domain_error>([&] { Team::run(failing, wait_to_be_cancelled); }, "the host"));
}

TEST(progress_is_weighted_by_stage_and_reported_on_the_calling_thread) {
  double reported = 0;
  std::thread::id reporter;
  const Control control{2, [&](double done) {
                          reported = done;
                          reporter = std::this_thread::get_id();
                          return done == 0;
                        }};
  const auto job = [](const Team& team) {
    team.solo().advance(1);
    team.stage(0.5).advance(0.5);
    wait_to_be_cancelled(team);
  };
  CHECK(throws<Cancelled>([&] { Team::run(control, job); }));
  CHECK(reported == 0.25);
  CHECK(reporter == std::this_thread::get_id());
}

TEST(negative_threads_are_refused) {
  CHECK(throws<InputError>([] { Team::run({-1, {}}, [](const Team&) {}); }, "threads"));
}

}  // namespace
}  // namespace grank::testing
