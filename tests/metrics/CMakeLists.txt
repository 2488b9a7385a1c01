# One program for each metric, so that work on one builds little else.
file(GLOB metric_tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS metric_tests)
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "_test$" "" name ${name})
  acuity_add_test(${name} SOURCES ${source} LIBRARIES acuity_test_support)
endforeach()
