# One program, and a ctest for each file.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.cpp)
add_executable(grank_tests main.cpp ${test_sources})
target_include_directories(grank_tests PRIVATE ${PROJECT_SOURCE_DIR}/cpp/src)
target_link_libraries(grank_tests PRIVATE grank::grank)

foreach(source IN LISTS test_sources)
  cmake_path(GET source STEM name)
  add_test(NAME ${name} COMMAND grank_tests ${name}.cpp)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
