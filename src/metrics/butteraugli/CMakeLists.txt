acuity_add_metric(butteraugli SOURCES butteraugli.cpp butteraugli_plan.cpp butteraugli_reference.cpp butteraugli_simd.cpp)
acuity_add_kernel(butteraugli_light light.k VARIANTS 2)
acuity_add_kernel(butteraugli_split split.k VARIANTS 5)
acuity_add_kernel(butteraugli_map map.k)
