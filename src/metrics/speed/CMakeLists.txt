acuity_add_metric(speed_chroma speed_temporal
  SOURCES algebra.cpp exact.cpp geometry.cpp measurement.cpp speed.cpp speed_reference.cpp speed_simd.cpp)
acuity_add_kernel(speed_low_pass low_pass.k VARIANTS 6)
acuity_add_kernel(speed_patch_sums patch_sums.k VARIANTS 2)
acuity_add_kernel(speed_moments moments.k VARIANTS 2)
acuity_add_kernel(speed_blocks blocks.k VARIANTS 2)
