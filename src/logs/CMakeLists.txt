find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

acuity_add_layer(logs acuity_results)
target_link_libraries(acuity_logs PRIVATE EXPAT::EXPAT nlohmann_json::nlohmann_json)
