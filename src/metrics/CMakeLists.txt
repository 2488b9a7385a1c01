find_package(hwy 1.0.3 REQUIRED)
target_link_libraries(acuity PRIVATE hwy::hwy)

# Below the baseline the scalar references run, so Highway's own fallbacks are not built. SVE is left out
# because the vector code takes the width as a constant.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(targets "HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_AVX3_DL")
  # Sanitized code is slow to compile and runs only here, so it leaves out what this processor lacks.
  if(ACUITY_SANITIZE)
    file(STRINGS /proc/cpuinfo has_avx512 REGEX "avx512bw" LIMIT_COUNT 1)
    if(NOT has_avx512)
      set(targets "HWY_SSE4|HWY_AVX2")
    endif()
  endif()
  target_compile_definitions(acuity PRIVATE HWY_BASELINE_TARGETS=HWY_SSE4 HWY_WANT_AVX3_DL
    "HWY_DISABLED_TARGETS=(~(${targets}))")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  target_compile_definitions(acuity PRIVATE HWY_BASELINE_TARGETS=HWY_NEON "HWY_DISABLED_TARGETS=(~HWY_NEON)")
  # Highway marks its NEON functions with this extension, and g++ does not mark implicit constructors to match.
  # No code uses its instructions.
  set(simd_options -march=armv8-a+crypto)
  set(simd_options ${simd_options} PARENT_SCOPE)
else()
  message(FATAL_ERROR "Acuity builds for x86-64 and AArch64, not for ${CMAKE_SYSTEM_PROCESSOR}")
endif()

target_sources(acuity PRIVATE metric.cpp registry.cpp resampling.cpp simd/level.cpp)

# acuity_add_metric(<name>... SOURCES <file>...)
# For each name, the sources define `MetricDefinition acuity::define_<name>()`.
function(acuity_add_metric)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES")
  set_property(GLOBAL APPEND PROPERTY ACUITY_METRICS ${arg_UNPARSED_ARGUMENTS})
  target_sources(acuity PRIVATE ${arg_SOURCES})
  list(FILTER arg_SOURCES INCLUDE REGEX "_simd\\.cpp$")
  if(simd_options AND arg_SOURCES)
    set_property(SOURCE ${arg_SOURCES} TARGET_DIRECTORY acuity APPEND PROPERTY COMPILE_OPTIONS ${simd_options})
  endif()
endfunction()

file(GLOB metric_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(metric_list IN LISTS metric_lists)
  cmake_path(GET metric_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

get_property(metrics GLOBAL PROPERTY ACUITY_METRICS)
list(SORT metrics)
list(JOIN metrics ") X(" metrics)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/metric_list.h CONTENT "#define ACUITY_METRICS(X) X(${metrics})\n")
