acuity_add_test(cli LIBRARIES acuity_cli)
