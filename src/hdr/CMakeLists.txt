target_sources(acuity PRIVATE
  colour_map.cpp conversion.cpp convert_reference.cpp convert_simd.cpp device_work.cpp signal.cpp taps.cpp
  tone_map.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  # As for the metrics' vector code.
  set_property(SOURCE convert_simd.cpp TARGET_DIRECTORY acuity APPEND PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
endif()
acuity_add_kernel(hdr_colour colour.k)
acuity_add_kernel(hdr_pass pass.k)
acuity_add_kernel(hdr_strip strip.k)
