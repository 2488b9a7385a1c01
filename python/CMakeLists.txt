# The extension module, and what else the wheel holds beside the Python files. pip builds this as a part of the
# whole project. Built alone, it takes the engine from the finished build in ACUITY_ENGINE_BUILD.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.22)
  project(AcuityPython LANGUAGES CXX)
  set(ACUITY_ENGINE_BUILD "" CACHE PATH "A build of Acuity in which the target acuity_wheel_parts is up to date")
  set(ACUITY_BUNDLE "" CACHE PATH "The tar archive's tree, whose libraries and licences the wheel is to hold")
  include(../cmake/CompilerSettings.cmake)
  include(${ACUITY_ENGINE_BUILD}/AcuityBuild.cmake)
else()
  set(ACUITY_ENGINE_BUILD ${PROJECT_BINARY_DIR})
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# From Python 3.12 on, one wheel serves every later version.
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  native/encoding.cpp native/files.cpp native/module.cpp native/planes.cpp native/request.cpp native/scorer.cpp
  native/scores.cpp native/values.cpp)
# nanobind's own code is not held to our warnings, and is off the hot path.
get_target_property(nanobind_library _native LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w -O1)
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(_native PRIVATE -O2)
target_link_libraries(_native PRIVATE acuity_cli)
set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET acuity_wheel_parts)
  add_dependencies(_native acuity_wheel_parts)
endif()

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _native LIBRARY DESTINATION acuity ${in_wheel})
if(ACUITY_BUNDLE)
  install(DIRECTORY ${ACUITY_BUNDLE}/lib/acuity DESTINATION acuity/lib ${in_wheel})
  install(DIRECTORY ${ACUITY_BUNDLE}/share/doc/acuity/licences DESTINATION acuity ${in_wheel})
else()
  install(DIRECTORY ${ACUITY_ENGINE_BUILD}/lib/acuity DESTINATION acuity/lib OPTIONAL ${in_wheel}
    FILES_MATCHING PATTERN "libacuity_*.so" PATTERN sycl-runtime EXCLUDE)
endif()
install(FILES ${ACUITY_ENGINE_BUILD}/models/LICENSE DESTINATION acuity RENAME MODELS_LICENSE ${in_wheel})
install(DIRECTORY ${ACUITY_ENGINE_BUILD}/share DESTINATION ${SKBUILD_DATA_DIR} OPTIONAL ${in_wheel})
