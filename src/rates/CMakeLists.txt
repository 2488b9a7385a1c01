find_package(nlohmann_json 3.10 REQUIRED)

acuity_add_layer(rates acuity_logs)
target_link_libraries(acuity_rates PRIVATE nlohmann_json::nlohmann_json)
