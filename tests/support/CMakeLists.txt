add_library(acuity_test_support STATIC clips.cpp processors.cpp)
target_include_directories(acuity_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(acuity_test_support PRIVATE -O1)
target_link_libraries(acuity_test_support PUBLIC acuity GTest::gtest)
