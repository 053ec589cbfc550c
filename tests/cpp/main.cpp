// Runs the tests of the file that the argument names, or all of them.
#include <cstdio>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "check.hpp"

namespace grank::testing {
namespace {

struct Test {
  std::string_view file;
  const char* name;
  void (*body)();
};

std::vector<Test>& tests() {
  static std::vector<Test> all;
  return all;
}

}  // namespace

bool add_test(const char* file, const char* name, void (*body)()) noexcept {
  tests().push_back({file, name, body});
  return true;
}

void check(bool holds, const char* condition, const char* file, int line) {
  if (holds) return;
  throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": " + condition);
}

}  // namespace grank::testing

int main(int argc, char** argv) {
  int passed = 0, failed = 0;
  for (const auto& test : grank::testing::tests()) {
    if (argc > 1 && !test.file.ends_with(argv[1])) continue;
    try {
      test.body();
      ++passed;
    } catch (const std::exception& error) {
      std::printf("%s failed: %s\n", test.name, error.what());
      ++failed;
    }
  }
  std::printf("%d passed, %d failed\n", passed, failed);
  return passed > 0 && failed == 0 ? 0 : 1;
}
