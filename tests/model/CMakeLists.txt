acuity_add_test(model SOURCES builtin_test.cpp loading_test.cpp pooling_test.cpp prediction_test.cpp)

add_test(NAME GatherModels COMMAND ${CMAKE_COMMAND}
  -DCMAKE_MODULE_PATH=${PROJECT_SOURCE_DIR}/cmake -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/gather
  -P ${CMAKE_CURRENT_SOURCE_DIR}/gather_test.cmake)
