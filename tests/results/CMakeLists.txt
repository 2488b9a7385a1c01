acuity_add_test(results SOURCES merge_test.cpp reading_test.cpp statistics_test.cpp streaming_test.cpp
  LIBRARIES acuity_report)
target_compile_definitions(results_test PRIVATE ACUITY_BIN_DIR="$<TARGET_FILE_DIR:acuity_command>"
  ACUITY_STORED_LOGS="${CMAKE_CURRENT_SOURCE_DIR}/stored")
add_dependencies(results_test acuity_command)
