// The little that the tests need of a framework.
#pragma once

#include <string>

namespace grank::testing {

bool add_test(const char* file, const char* name, void (*body)()) noexcept;
void check(bool holds, const char* condition, const char* file, int line);

/// Whether call() throws an Error whose message has `words`.
template <class Error, class Call>
bool throws(const Call& call, const char* words = "") {
  try {
    call();
  } catch (const Error& error) {
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

}  // namespace grank::testing

#define TEST(name)                                                             \
  void name();                                                                 \
  const bool name##_added = ::grank::testing::add_test(__FILE__, #name, name); \
  void name()

#define CHECK(...) ::grank::testing::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
