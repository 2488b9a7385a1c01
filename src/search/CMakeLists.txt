find_package(nlohmann_json 3.10 REQUIRED)

acuity_add_layer(search acuity_rates acuity_run)
target_link_libraries(acuity_search PRIVATE nlohmann_json::nlohmann_json)
