# Settings of the back ends that are modules: they link to their run times, so Acuity loads them on demand.
set(ACUITY_SYCL_COMPILER "" CACHE FILEPATH "DPC++'s icpx, to build the SYCL module")
set(ACUITY_HIP_COMPILER "" CACHE FILEPATH "hipcc, or nvcc for HIP's NVIDIA platform, to build the HIP module")
set(ACUITY_HIP_INCLUDE_DIR "" CACHE PATH "The folder that holds hip/, unless it lies beside the compiler")
set(ACUITY_HIP_ARCHITECTURES "gfx90a;gfx1030" CACHE STRING "AMD GPUs to build the HIP module for")

foreach(backend HIP SYCL)
  if(EXISTS "${ACUITY_${backend}_COMPILER}")
    set(ACUITY_HAS_${backend} ON)
    cmake_path(SET ACUITY_${backend}_ROOT NORMALIZE ${ACUITY_${backend}_COMPILER}/../..)
  elseif(ACUITY_${backend}_COMPILER)
    message(WARNING "The ${backend} back end is left out: there is no ${ACUITY_${backend}_COMPILER}")
  else()
    message(STATUS "The ${backend} back end is left out: docs/backends.md says how to add it")
  endif()
endforeach()

set(ACUITY_MODULE_OUTPUT_DIR ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/acuity)
set(ACUITY_MODULE_INSTALL_DIR ${CMAKE_INSTALL_LIBDIR}/acuity)
set(ACUITY_MODULE_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)

# conda-forge's SYCL run time needs the libstdc++ beside it, and a program has loaded its own long before it
# opens the module. So the build's programs start with that one, if it is newer. They also take its OpenCL loader, which
# alone knows its CPU device: FFmpeg's libraries would bring the system's, and only an RPATH reaches them.
if(ACUITY_HAS_SYCL AND EXISTS ${ACUITY_SYCL_ROOT}/lib/libstdc++.so.6)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
    OUTPUT_VARIABLE own OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${own} own)
  file(REAL_PATH ${ACUITY_SYCL_ROOT}/lib/libstdc++.so.6 bundled)
  string(REGEX MATCH "[0-9]+$" own_revision ${own})
  string(REGEX MATCH "[0-9]+$" bundled_revision ${bundled})
  if(bundled_revision GREATER own_revision)
    set(folder ${ACUITY_MODULE_OUTPUT_DIR}/sycl-runtime)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${bundled} ${folder}/libstdc++.so.6 SYMBOLIC)
    if(EXISTS ${ACUITY_SYCL_ROOT}/lib/libOpenCL.so.1)
      file(CREATE_LINK ${ACUITY_SYCL_ROOT}/lib/libOpenCL.so.1 ${folder}/libOpenCL.so.1 SYMBOLIC)
    endif()
    list(APPEND CMAKE_BUILD_RPATH ${folder})
    string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--disable-new-dtags")
  endif()
endif()
