add_library(acuity_output STATIC
  escape.cpp log.cpp log_file.cpp number.cpp score_table.cpp summary.cpp)
target_link_libraries(acuity_output PUBLIC acuity)
