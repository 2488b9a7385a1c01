acuity_add_metric(float_ssim float_ms_ssim SOURCES ssim.cpp ssim_plan.cpp ssim_reference.cpp ssim_simd.cpp)
acuity_add_kernel(ssim_shrink shrink.k VARIANTS 2)
acuity_add_kernel(ssim_halve halve.k VARIANTS 3)
acuity_add_kernel(ssim_compare compare.k VARIANTS 3)
