cmake_minimum_required(VERSION 3.22)
project(Acuity VERSION 0.1.0 DESCRIPTION "A fast and exact video quality engine" LANGUAGES CXX)

option(ACUITY_CUDA "Build the CUDA back end if nvcc is found" ON)
option(ACUITY_VULKAN "Build the Vulkan back end if glslc and the Vulkan headers are found" ON)
option(ACUITY_TESTS "Build the tests" ON)
option(ACUITY_UNITY "Compile each folder as one file: quicker for whole builds, slower after an edit" OFF)
option(ACUITY_WERROR "Treat compiler warnings as errors" OFF)
set(ACUITY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(ACUITY_MATH_LIBRARY "" CACHE FILEPATH "A library to take pow, log and their like from, before the C library")
set(ACUITY_KERNEL_LAUNCHER "" CACHE STRING "A command to put before each kernel compiler, such as a cache")

if(WIN32)
  enable_language(RC)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
include(GNUInstallDirs)
include(CompilerSettings)
include(Kernels)
list(PREPEND ACUITY_GLSLC ${ACUITY_KERNEL_LAUNCHER})
list(PREPEND CUDAToolkit_NVCC_EXECUTABLE ${ACUITY_KERNEL_LAUNCHER})
include(Layers)
include(Modules)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# The scoring library. Each folder of src/ adds its files.
add_library(acuity STATIC)
target_include_directories(acuity
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
  PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(acuity PUBLIC fmt::fmt ${ACUITY_MATH_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(src/core)
add_subdirectory(src/gpu)
add_subdirectory(src/metrics)
add_subdirectory(src/scaling)
add_subdirectory(src/hdr)
add_subdirectory(src/model)
add_subdirectory(src/engine)

# These compile all of the kernels above once more.
include(KernelBodies)
add_subdirectory(src/gpu/hip)
add_subdirectory(src/gpu/sycl)

add_subdirectory(src/input)
add_subdirectory(src/results)
add_subdirectory(src/logs)
add_subdirectory(src/rates)
add_subdirectory(src/run)
add_subdirectory(src/search)
add_subdirectory(src/compare)
add_subdirectory(src/report)
add_subdirectory(src/cli)
add_subdirectory(src/libvmaf)
# These hold no loop over pixels that -O3 would speed up, and -O2 compiles them a quarter sooner.
foreach(layer results logs rates run search cli)
  target_compile_options(acuity_${layer} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
include(Package)

if(NOT WIN32)
  add_subdirectory(bench)
endif()

if(ACUITY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(Unity)

# Only pip builds the extension module, which is always compiled as one file.
if(SKBUILD)
  add_subdirectory(python)
endif()
