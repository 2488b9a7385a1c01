acuity_add_metric(float_adm float_ansnr float_moment float_motion float_psnr float_vif null
  SOURCES adm.cpp adm_meter.cpp ansnr.cpp filter_simd.cpp motion.cpp null.cpp resizer.cpp rows.cpp
    sample_means.cpp vif.cpp vif_meter.cpp)

# Lets GCC compute both sides of a choice, which it needs to vectorise these loops. No value changes.
set_source_files_properties(adm_meter.cpp vif_meter.cpp TARGET_DIRECTORY acuity
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
