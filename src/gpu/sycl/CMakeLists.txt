if(NOT ACUITY_HAS_SYCL)
  return()
endif()

set(compiler ${ACUITY_KERNEL_LAUNCHER} ${ACUITY_SYCL_COMPILER})
list(TRANSFORM ACUITY_MODULE_INCLUDES PREPEND -I OUTPUT_VARIABLE flags)
# icpx's default is fast math, which changes scores.
list(APPEND flags -std=c++20 -O2 -fp-model=precise -ffp-contract=off -fPIC -fvisibility=hidden -Wall -Wextra
  -Wno-missing-field-initializers -Wno-overriding-option -Wno-deprecated-declarations $<$<BOOL:${ACUITY_WERROR}>:-Werror>)
# An image for each kernel, so that the driver compiles only those that a run uses.
set(offload -fsycl -fsycl-device-code-split=per_kernel -fno-sycl-instrument-device-code)

function(compile_sycl name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${compiler} ${flags} ${ARGN} -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp
      -o ${object}
    DEPENDS ${name}.cpp ${extra_inputs} DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

compile_sycl(device -isystem ${ACUITY_SYCL_ROOT}/include -DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING
  "-DACUITY_VERSION=\"${PROJECT_VERSION}\"")
# Many Intel GPUs lack binary64, so a float that becomes a double is an error.
set(extra_inputs ${ACUITY_KERNEL_BODIES})
compile_sycl(kernels ${offload} -Werror=double-promotion -Wno-gnu-line-marker -Wno-pass-failed -Wno-unused-parameter)

set(module ${ACUITY_MODULE_OUTPUT_DIR}/libacuity_sycl.so)
file(MAKE_DIRECTORY ${ACUITY_MODULE_OUTPUT_DIR})
# With an RPATH, unlike a RUNPATH, the run time finds its own libraries too.
add_custom_command(OUTPUT ${module}
  COMMAND ${compiler} ${offload} -fp-model=precise -O2 -shared device.o kernels.o -o ${module}
    -Wl,--disable-new-dtags,-rpath,${ACUITY_SYCL_ROOT}/lib
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/device.o ${CMAKE_CURRENT_BINARY_DIR}/kernels.o VERBATIM)
add_custom_target(acuity_sycl ALL DEPENDS ${module})
add_dependencies(acuity_sycl acuity_kernel_bodies)
install(FILES ${module} DESTINATION ${ACUITY_MODULE_INSTALL_DIR} COMPONENT backends)
