find_package(pybind11 CONFIG REQUIRED)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
# NO_EXTRAS: link-time optimisation would mix the copies of the kernels.
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_include_directories(_core PRIVATE cpp/src)
target_compile_options(_core PRIVATE -O1)
target_link_libraries(_core PRIVATE grank::grank)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
install(TARGETS _core DESTINATION grank)
