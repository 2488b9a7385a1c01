acuity_add_metric(vif SOURCES vif.cpp vif_log.cpp vif_plan.cpp vif_reference.cpp vif_simd.cpp)
acuity_add_kernel(vif_pyramid pyramid.k VARIANTS 4)
acuity_add_kernel(vif_scale scale.k VARIANTS 10)
