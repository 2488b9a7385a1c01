target_sources(acuity PRIVATE scaler.cpp scaler_reference.cpp scaler_simd.cpp taps.cpp)
set_property(SOURCE scaler_simd.cpp TARGET_DIRECTORY acuity APPEND PROPERTY COMPILE_OPTIONS ${simd_options})
acuity_add_kernel(scale scale.k)
