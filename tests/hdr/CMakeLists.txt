find_package(nlohmann_json REQUIRED)
acuity_add_test(hdr SOURCES arithmetic_test.cpp conversion_test.cpp
  LIBRARIES acuity_digest acuity_test_support nlohmann_json::nlohmann_json)
acuity_add_test(hdr_runs SOURCES runs_test.cpp LIBRARIES acuity_cli nlohmann_json::nlohmann_json)
# Its formula defines short macros.
set_source_files_properties(arithmetic_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
