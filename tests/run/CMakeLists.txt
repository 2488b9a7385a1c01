acuity_add_test(run LIBRARIES acuity_cli acuity_footage nlohmann_json::nlohmann_json)
