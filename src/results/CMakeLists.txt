find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_library(acuity_results STATIC
  csv_reader.cpp difference.cpp json_reader.cpp jsonl_writer.cpp log_section.cpp log_text.cpp merge.cpp
  run_statistics.cpp saved_log.cpp score_collector.cpp stream_file.cpp streaming.cpp threshold.cpp xml_reader.cpp)
target_link_libraries(acuity_results PUBLIC acuity_comparison PRIVATE EXPAT::EXPAT nlohmann_json::nlohmann_json)
