if(NOT ACUITY_HAS_HIP)
  return()
endif()

add_library(acuity_hip MODULE)
add_dependencies(acuity_hip acuity_kernel_bodies)
set_target_properties(acuity_hip PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${ACUITY_MODULE_OUTPUT_DIR} LINKER_LANGUAGE CXX INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(acuity_hip PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
install(TARGETS acuity_hip LIBRARY DESTINATION ${ACUITY_MODULE_INSTALL_DIR} COMPONENT backends)

list(TRANSFORM ACUITY_MODULE_INCLUDES PREPEND -I OUTPUT_VARIABLE flags)
if(ACUITY_HIP_INCLUDE_DIR)
  list(APPEND flags -isystem ${ACUITY_HIP_INCLUDE_DIR})
endif()
set(version "ACUITY_VERSION=\"${PROJECT_VERSION}\"")

function(compile_hip file)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${file}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${compiler} ${flags} -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${file} -o ${object}
    DEPENDS ${file} ${ARGN} DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(acuity_hip PRIVATE ${object})
endfunction()

if(ACUITY_HIP_COMPILER MATCHES "nvcc$")
  set(compiler ${ACUITY_KERNEL_LAUNCHER} ${ACUITY_HIP_COMPILER})
  acuity_nvcc_flags(nvcc_flags)
  list(APPEND flags ${nvcc_flags} -x cu -O2 -D__HIP_PLATFORM_NVIDIA__ -D${version} -ccbin ${CMAKE_CXX_COMPILER}
    -Wno-deprecated-declarations -Xcompiler=-fPIC,-fvisibility=hidden)
  # On this platform the headers show the graph functions to nvcc alone.
  compile_hip(device.cpp)
  # The toolkit is not the CUDA back end's, which may be too new for HIP's headers.
  find_library(runtime cudart_static NO_CACHE NO_DEFAULT_PATH REQUIRED
    PATHS ${ACUITY_HIP_ROOT}/lib64 ${ACUITY_HIP_ROOT}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux/lib)
  target_link_libraries(acuity_hip PRIVATE ${runtime} Threads::Threads ${CMAKE_DL_LIBS} rt)
else()
  set(compiler ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${ACUITY_KERNEL_LAUNCHER} ${ACUITY_HIP_COMPILER})
  list(TRANSFORM ACUITY_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)
  # A loop that cannot be unrolled is only slower. The bodies keep their line markers, for messages.
  list(APPEND flags ${targets} -std=c++20 -O3 -ffp-contract=off -fPIC -fvisibility=hidden -Wno-pass-failed
    -Wno-gnu-line-marker -Wno-unknown-warning-option $<$<BOOL:${ACUITY_WERROR}>:-Werror>)
  list(JOIN ACUITY_HIP_ARCHITECTURES " " architectures)
  target_sources(acuity_hip PRIVATE device.cpp)
  target_compile_definitions(acuity_hip PRIVATE
    __HIP_PLATFORM_AMD__ ${version} ACUITY_HIP_ARCHITECTURES="${architectures}")
  target_include_directories(acuity_hip PRIVATE ${ACUITY_MODULE_INCLUDES})
  target_include_directories(acuity_hip SYSTEM PRIVATE ${ACUITY_HIP_INCLUDE_DIR} ${ACUITY_HIP_ROOT}/include)
  find_library(runtime amdhip64 HINTS ${ACUITY_HIP_ROOT}/lib NO_CACHE REQUIRED)
  target_link_libraries(acuity_hip PRIVATE ${runtime})
endif()
compile_hip(kernels.cu ${ACUITY_KERNEL_BODIES})
