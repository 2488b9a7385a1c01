find_package(nlohmann_json REQUIRED)
acuity_add_test(output SOURCES log_file_test.cpp log_test.cpp text_test.cpp
  LIBRARIES acuity_output nlohmann_json::nlohmann_json)
