file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(acuity_libav MODULE $<TARGET_OBJECTS:acuity_input_base> ${sources})
target_link_libraries(acuity_libav PRIVATE acuity PkgConfig::LIBAV)
target_include_directories(acuity_libav SYSTEM PRIVATE ${LIBAVFILTER_INCLUDE_DIRS})
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS ACUITY_VERSION="${PROJECT_VERSION}")
set_target_properties(acuity_libav PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/acuity)
add_dependencies(acuity_input acuity_libav)
install(TARGETS acuity_libav LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/acuity)
