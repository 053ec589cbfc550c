include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(highs CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/grank-targets.cmake)
