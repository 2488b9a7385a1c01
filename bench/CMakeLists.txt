add_executable(acuity_bench main.cpp own_engine.cpp peer_cuda.cpp)
target_link_libraries(acuity_bench PRIVATE acuity_cli)

add_executable(acuity_bench_self_test self_test.cpp)
target_link_libraries(acuity_bench_self_test PRIVATE acuity)

if(ACUITY_HAS_VULKAN AND ACUITY_TESTS)
  add_executable(acuity_bench_import import_ring.cpp)
  target_link_libraries(acuity_bench_import PRIVATE acuity_cli acuity_libvmaf acuity_vulkan_owner)
endif()
