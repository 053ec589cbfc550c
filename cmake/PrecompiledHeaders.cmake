# Much of the compile time of a small file goes to these headers.
set(standard_headers <algorithm> <array> <atomic> <cmath> <functional> <map> <memory> <numeric>
  <optional> <sstream> <string> <variant> <vector>)
target_precompile_headers(grank PRIVATE ${standard_headers})
# It may be compiled for another string ABI.
set_source_files_properties(cpp/src/lp/highs_solver.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(TARGET _core)
  target_precompile_headers(_core PRIVATE <pybind11/numpy.h> <pybind11/stl.h>)
endif()
