find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

set(programs $<TARGET_FILE_DIR:acuity_command>)
if(WIN32)
  # The tests run under Wine, and their scripts in the shell of Linux.
  foreach(program acuity vmaf)
    file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/programs/${program}
      CONTENT "#!/bin/sh\nexec \"$ACUITY_WINE\" '${programs}/${program}.exe' \"$@\"\n"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
  set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
  # As packaging/libraries.sh builds GoogleTest.
  add_compile_definitions(GTEST_HAS_POSIX_RE=1)
  include_directories(support/windows)
endif()

# The only object of the tests that depends on where the checkout lies.
add_library(acuity_test_folders STATIC support/folders.cpp)
target_include_directories(acuity_test_folders PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(acuity_test_folders PRIVATE
  ACUITY_CHECKOUT="${PROJECT_SOURCE_DIR}" ACUITY_PROGRAMS="${programs}")

# acuity_add_test(<name> [SOURCES <file>...] [LIBRARIES <target>...])
# Builds tests/<name>_test, by default of all the folder's C++ files. One that links acuity_cli may also run the command.
function(acuity_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  if(WIN32)
    # Control groups and signals. tests/packages interrupts and resumes runs.
    list(FILTER arg_SOURCES EXCLUDE REGEX "(cpu_limits|streaming)_test\\.cpp$")
    # It lies beside the DLLs.
    add_executable(${name}_test ${arg_SOURCES} $<TARGET_OBJECTS:acuity_manifest>)
  else()
    add_executable(${name}_test ${arg_SOURCES})
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  endif()
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Test code is slow to optimise and gains nothing from it.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE acuity acuity_test_folders GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  if(acuity_cli IN_LIST arg_LIBRARIES)
    target_compile_definitions(${name}_test PRIVATE ACUITY_HAS_LIBAV=$<TARGET_EXISTS:acuity_libav>)
    add_dependencies(${name}_test acuity_command)
  endif()
  # Under Wine, each program runs as a whole.
  if(NOT WIN32)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
  endif()
endfunction()

file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(test_list IN LISTS test_lists)
  cmake_path(GET test_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
