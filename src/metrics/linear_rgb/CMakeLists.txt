# No metric of its own: the stage that SSIMULACRA 2 and Butteraugli start from.
acuity_add_metric(SOURCES linear_rgb.cpp linear_rgb_reference.cpp linear_rgb_simd.cpp)
