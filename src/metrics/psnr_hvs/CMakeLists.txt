acuity_add_metric(psnr_hvs SOURCES psnr_hvs.cpp psnr_hvs_reference.cpp psnr_hvs_simd.cpp weights.cpp)
acuity_add_kernel(psnr_hvs_blocks blocks.k VARIANTS 2)
