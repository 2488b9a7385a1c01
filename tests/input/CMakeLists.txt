acuity_add_test(input LIBRARIES acuity_input)
