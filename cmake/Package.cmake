# Installs the C++ API, for find_package(Acuity).
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Acuity)
target_compile_features(acuity PUBLIC cxx_std_20)
install(TARGETS acuity EXPORT AcuityTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/acuity TYPE INCLUDE)
install(EXPORT AcuityTargets NAMESPACE Acuity:: DESTINATION ${package_dir})

# Programs written against one release keep working with every later one.
write_basic_package_version_file(AcuityConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/AcuityConfig.cmake ${PROJECT_BINARY_DIR}/AcuityConfigVersion.cmake DESTINATION ${package_dir})
