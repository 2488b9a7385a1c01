acuity_add_test(logs LIBRARIES acuity_cli nlohmann_json::nlohmann_json)
