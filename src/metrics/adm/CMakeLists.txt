acuity_add_metric(adm SOURCES adm.cpp adm_plan.cpp adm_reference.cpp adm_simd.cpp geometry.cpp sensitivity.cpp)
acuity_add_kernel(adm_wavelet wavelet.k VARIANTS 5)
acuity_add_kernel(adm_mask mask.k VARIANTS 4)
acuity_add_kernel(adm_total total.k)
