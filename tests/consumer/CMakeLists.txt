# A project of its own, which sees only an installed grank.
cmake_minimum_required(VERSION 3.24...4.0)
project(consumer LANGUAGES CXX)
enable_testing()

find_package(grank 0.1 REQUIRED)

# The sample in the documentation is the one that is compiled.
set(page ${PROJECT_SOURCE_DIR}/../../docs/cpp.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
file(WRITE ${PROJECT_BINARY_DIR}/sample.cpp "${CMAKE_MATCH_1}")
add_executable(sample ${PROJECT_BINARY_DIR}/sample.cpp)
target_link_libraries(sample PRIVATE grank::grank)
add_test(NAME sample COMMAND sample)
set_tests_properties(sample PROPERTIES PASS_REGULAR_EXPRESSION "x2 depends on x1.*slope 2\\.0")

add_executable(highs_host highs_host.cpp)
target_link_libraries(highs_host PRIVATE grank::grank highs::highs)
add_test(NAME highs_host COMMAND highs_host)

find_package(Python REQUIRED COMPONENTS Interpreter)
add_executable(print_columns print_columns.cpp)
target_link_libraries(print_columns PRIVATE grank::grank)
add_test(NAME same_as_python
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/same_as_python.py $<TARGET_FILE:print_columns>)
