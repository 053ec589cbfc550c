include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/grank)
install(TARGETS grank EXPORT grank-targets)
install(DIRECTORY cpp/include/grank TYPE INCLUDE)
install(EXPORT grank-targets NAMESPACE grank:: DESTINATION ${config_dir})
write_basic_package_version_file(grank-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/grank-config.cmake ${PROJECT_BINARY_DIR}/grank-config-version.cmake
  DESTINATION ${config_dir})
