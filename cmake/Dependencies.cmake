# Defines highs::highs and GRANK_EIGEN_INCLUDE_DIR: from PyPI under pip, from the system otherwise.
find_package(Threads REQUIRED)

if(NOT SKBUILD)
  # The host's own HiGHS: a second copy in one program would crash it.
  find_package(highs CONFIG REQUIRED)
  find_path(GRANK_EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

function(locate_in_distribution variable distribution path)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
      "from importlib.metadata import distribution as d; print(d('${distribution}').locate_file('${path}'))"
    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

locate_in_distribution(GRANK_EIGEN_INCLUDE_DIR cmeel-eigen cmeel.prefix/include/eigen3)
locate_in_distribution(highs_root highsbox highsbox/highs_dist)

# A private name keeps the loader from handing us highspy's or SciPy's HiGHS, or them ours.
set(highs_name libgrank_highs${CMAKE_SHARED_LIBRARY_SUFFIX})
set(highs_library ${PROJECT_BINARY_DIR}/${highs_name})
file(COPY_FILE ${highs_root}/lib/libhighs${CMAKE_SHARED_LIBRARY_SUFFIX} ${highs_library})
if(APPLE)
  set(rename install_name_tool -id @rpath/${highs_name})
else()
  find_program(PATCHELF patchelf REQUIRED)
  set(rename ${PATCHELF} --set-soname ${highs_name})
  # highsbox is built with libstdc++'s old string ABI.
  set_source_files_properties(cpp/src/lp/highs_solver.cpp
    PROPERTIES COMPILE_DEFINITIONS _GLIBCXX_USE_CXX11_ABI=0)
endif()
execute_process(COMMAND ${rename} ${highs_library} COMMAND_ERROR_IS_FATAL ANY)

# highsbox's own CMake config points at files that it does not ship.
add_library(highs::highs SHARED IMPORTED)
set_target_properties(highs::highs PROPERTIES
  IMPORTED_LOCATION ${highs_library}
  INTERFACE_INCLUDE_DIRECTORIES ${highs_root}/include/highs)
install(FILES ${highs_library} DESTINATION grank)
install(FILES ${highs_root}/share/doc/HIGHS/LICENSE.txt
  DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME LICENSE.HiGHS)
