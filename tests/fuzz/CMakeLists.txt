# Builds <name>_fuzzer from each <name>_fuzzer.cpp, whose seeds are in seeds/<name>/.
# The target `fuzzers` builds them all, and the tests with the label `fuzz` run each for a short time.
if(NOT ACUITY_FUZZ)
  return()
endif()

set(ACUITY_FUZZ_SECONDS 20 CACHE STRING "How long the test of each fuzzer runs")
add_custom_target(fuzzers)

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM fuzzer)
  string(REGEX REPLACE "_fuzzer$" "" name ${fuzzer})

  add_executable(${fuzzer} ${source})
  set_target_properties(${fuzzer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${fuzzer} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${fuzzer} PRIVATE acuity_cli)
  add_dependencies(fuzzers ${fuzzer})

  # libFuzzer writes what it finds to the first folder, so the seeds stay as they are.
  set(folders ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${folders})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
    list(APPEND folders ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
  set(dictionary ${CMAKE_CURRENT_SOURCE_DIR}/${name}.dict)
  set(dictionary_flag "")
  if(EXISTS ${dictionary})
    set(dictionary_flag -dict=${dictionary})
  endif()

  add_test(NAME ${fuzzer} COMMAND ${fuzzer} -seed=1 -max_total_time=${ACUITY_FUZZ_SECONDS} -timeout=25
    -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/${name}- ${dictionary_flag} ${folders})
  set_tests_properties(${fuzzer} PROPERTIES LABELS fuzz)
endforeach()

# The libav module exports none of these.
foreach(name h264_numbering nal_units stream_setup)
  target_sources(nal_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src/input/libav/${name}.cpp)
endforeach()
target_sources(icc_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src/input/libav/icc_profile.cpp)
