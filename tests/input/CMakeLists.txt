acuity_add_test(input SOURCES aligner_test.cpp matching_test.cpp source_test.cpp LIBRARIES acuity_input)
