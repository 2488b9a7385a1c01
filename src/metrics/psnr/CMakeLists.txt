acuity_add_metric(psnr SOURCES psnr.cpp psnr_reference.cpp psnr_simd.cpp)
acuity_add_kernel(psnr_error error.k VARIANTS 2)
