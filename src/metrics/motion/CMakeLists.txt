acuity_add_metric(motion SOURCES motion.cpp motion_reference.cpp motion_simd.cpp)
acuity_add_kernel(motion_difference difference.k VARIANTS 2)
