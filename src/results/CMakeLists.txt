acuity_add_layer(results acuity)
