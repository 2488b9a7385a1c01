# What is installed beside the command, and the Debian packages. docs/install.md lists the components.
include(CMakePackageConfigHelpers)

# The C++ API, for find_package(Acuity).
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Acuity)
target_compile_features(acuity PUBLIC cxx_std_20)
install(TARGETS acuity acuity_compare EXPORT AcuityTargets COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/acuity TYPE INCLUDE COMPONENT development)
install(EXPORT AcuityTargets NAMESPACE Acuity:: DESTINATION ${package_dir} COMPONENT development)

# Programs written against one release keep working with every later one.
write_basic_package_version_file(AcuityConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/AcuityConfig.cmake ${PROJECT_BINARY_DIR}/AcuityConfigVersion.cmake DESTINATION ${package_dir}
  COMPONENT development)

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/acuity RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/acuity)

# libvmaf's command joins its library. With its own copy of the module, the component works in any prefix.
set(on_request COMPONENT libvmaf EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:acuity_command> TYPE BIN RENAME vmaf ${on_request})
# Only install(TARGETS), which cannot rename, would take the build's search path out by itself.
set(installed_vmaf "\${CMAKE_INSTALL_PREFIX}")
cmake_path(APPEND installed_vmaf ${CMAKE_INSTALL_BINDIR} vmaf)
install(CODE "file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}${installed_vmaf}\")" ${on_request})
if(TARGET acuity_libav)
  install(TARGETS acuity_libav LIBRARY DESTINATION ${ACUITY_MODULE_INSTALL_DIR} ${on_request})
endif()

# Lets python/ make a wheel from this build, without compiling the engine again.
add_custom_target(acuity_wheel_parts)
foreach(part acuity_cli acuity_manual_files acuity_hip acuity_sycl)
  if(TARGET ${part})
    add_dependencies(acuity_wheel_parts ${part})
  endif()
endforeach()
export(FILE AcuityBuildTargets.cmake TARGETS
  acuity acuity_cli acuity_digest acuity_input acuity_logs acuity_rates acuity_report acuity_results acuity_run
  acuity_search)
configure_file(cmake/AcuityBuild.cmake . COPYONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME acuity)
set(CPACK_PACKAGE_CONTACT "Acuity contributors" CACHE STRING "The maintainer that the Debian packages name")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/ArrangeDebian.cmake)
# The HIP and SYCL modules are left out: their run times are no Debian packages that these could depend on.
set(CPACK_COMPONENTS_ALL command development libvmaf)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)

set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME acuity)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The acuity command measures VMAF and other metrics, with libvmaf's numbers.")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
# The module loads it by name, which dpkg-shlibdeps cannot see.
if(LIBAVFILTER_VERSION MATCHES "^[0-9]+")
  set(CPACK_DEBIAN_COMMAND_PACKAGE_DEPENDS libavfilter${CMAKE_MATCH_0})
endif()
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS libvulkan1)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libacuity-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The headers, libraries and CMake package of Acuity's C++ API.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "acuity (= ${PROJECT_VERSION}), libfmt-dev, libhwy-dev")

# It links nothing that the command does not.
set(CPACK_DEBIAN_LIBVMAF_PACKAGE_NAME acuity-libvmaf)
set(CPACK_DEBIAN_LIBVMAF_DESCRIPTION "Stand-ins for libvmaf and the vmaf command, in /opt/acuity-libvmaf.")
set(CPACK_DEBIAN_LIBVMAF_PACKAGE_DEPENDS "acuity (= ${PROJECT_VERSION})")
include(CPack)
