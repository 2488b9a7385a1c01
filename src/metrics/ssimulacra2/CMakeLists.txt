acuity_add_metric(ssimulacra2 SOURCES ssimulacra2.cpp ssimulacra2_reference.cpp ssimulacra2_simd.cpp opponent_simd.cpp
  weights.cpp)
acuity_add_kernel(ssimulacra2_opponent opponent.k VARIANTS 3)
acuity_add_kernel(ssimulacra2_compare compare.k)
