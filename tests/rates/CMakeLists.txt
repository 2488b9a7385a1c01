acuity_add_test(rates LIBRARIES acuity_cli acuity_footage nlohmann_json::nlohmann_json)
