# Compiles cpp/src/kernels once per instruction set; kernels/dispatch.hpp picks one at run time.
file(GLOB kernel_sources CONFIGURE_DEPENDS cpp/src/kernels/*.cpp)

function(add_kernels isa)
  add_library(grank_${isa} OBJECT ${kernel_sources})
  target_include_directories(grank_${isa} PRIVATE cpp/include cpp/src)
  target_include_directories(grank_${isa} SYSTEM PRIVATE ${GRANK_EIGEN_INCLUDE_DIR})
  # The linker merges templates of one name, which would leak wide instructions into a narrower
  # copy. So Eigen is renamed, and -O3 in any build type inlines the small std:: helpers.
  target_compile_definitions(grank_${isa} PRIVATE GRANK_ISA=${isa} Eigen=Eigen_${isa} NDEBUG)
  if(NOT GRANK_SANITIZE)
    target_compile_options(grank_${isa} PRIVATE -O3)
  endif()
  target_compile_options(grank_${isa} PRIVATE -ffp-contract=fast -fopenmp-simd ${ARGN}
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
  target_sources(grank PRIVATE $<TARGET_OBJECTS:grank_${isa}>)
endfunction()

add_kernels(baseline)
if(GRANK_SANITIZE)
  # Instrumented code is not inlined, so wider copies would leak into each other.
  add_compile_definitions(GRANK_BASELINE_ONLY)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(avx2 -march=x86-64-v3)
  add_kernels(avx512 -march=x86-64-v4 -mprefer-vector-width=512)
endif()
