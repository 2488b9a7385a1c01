add_library(acuity_input STATIC
  conversion.cpp input_file.cpp input_pair.cpp planar_source.cpp source.cpp y4m.cpp)
target_link_libraries(acuity_input PUBLIC acuity)
