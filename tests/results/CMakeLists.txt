acuity_add_test(results LIBRARIES acuity_cli)
