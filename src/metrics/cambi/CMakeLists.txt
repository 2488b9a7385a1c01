acuity_add_metric(cambi SOURCES cambi.cpp cambi_reference.cpp cambi_simd.cpp device_plan.cpp heat_maps.cpp
  measurement.cpp visibility.cpp)
acuity_add_kernel(cambi_excess excess.k)
acuity_add_kernel(cambi_first_scale first_scale.k VARIANTS 2)
acuity_add_kernel(cambi_later_scales later_scales.k)
acuity_add_kernel(cambi_banding banding.k VARIANTS 2)
acuity_add_kernel(cambi_pool pool.k)
