acuity_add_metric(ciede SOURCES ciede.cpp ciede_reference.cpp ciede_simd.cpp)
acuity_add_kernel(ciede_difference difference.k VARIANTS 2)
