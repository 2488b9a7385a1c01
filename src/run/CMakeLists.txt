acuity_add_layer(run acuity_input acuity_logs)
