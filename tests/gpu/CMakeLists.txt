find_package(nlohmann_json REQUIRED)
acuity_add_test(gpu LIBRARIES acuity_cli acuity_emulated acuity_test_support nlohmann_json::nlohmann_json)
# It spells the kernels' macros in its own way.
set_source_files_properties(faulty_kernels_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
