acuity_add_test(results LIBRARIES acuity_cli)
target_compile_definitions(results_test PRIVATE ACUITY_STORED_LOGS="${CMAKE_CURRENT_SOURCE_DIR}/stored")
