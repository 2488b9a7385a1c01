acuity_add_metric(xpsnr SOURCES xpsnr.cpp xpsnr_reference.cpp xpsnr_simd.cpp)
acuity_add_kernel(xpsnr_blocks blocks.k VARIANTS 2)
