acuity_add_test(engine SOURCES conversion_test.cpp cpu_limits_test.cpp pipeline_test.cpp scorer_test.cpp
  work_plan_test.cpp LIBRARIES acuity_test_support)
