add_library(acuity_output STATIC
  escape.cpp log.cpp log_description.cpp log_file.cpp log_piece.cpp log_statistics.cpp number.cpp
  pairing_text.cpp score_table.cpp statistics.cpp summary.cpp text_table.cpp)
target_link_libraries(acuity_output PUBLIC acuity)
