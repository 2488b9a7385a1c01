find_package(nlohmann_json REQUIRED)
acuity_add_test(comparison SOURCES api_test.cpp footage.cpp inputs_test.cpp ladder_test.cpp ranges_test.cpp
  LIBRARIES acuity_comparison nlohmann_json::nlohmann_json)
target_compile_definitions(comparison_test PRIVATE ACUITY_BIN_DIR="$<TARGET_FILE_DIR:acuity_command>"
  ACUITY_HAS_LIBAV=$<TARGET_EXISTS:acuity_libav>)
add_dependencies(comparison_test acuity_command)
