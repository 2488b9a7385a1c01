acuity_add_test(input SOURCES pair_test.cpp source_test.cpp LIBRARIES acuity_input)
