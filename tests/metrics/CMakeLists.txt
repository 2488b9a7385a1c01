file(GLOB metric_tests CONFIGURE_DEPENDS *_test.cpp)
acuity_add_test(metrics SOURCES ${metric_tests} LIBRARIES acuity_test_support nlohmann_json::nlohmann_json)
