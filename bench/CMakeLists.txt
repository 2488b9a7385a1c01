add_executable(acuity_bench main.cpp cuda_frames.cpp host_frames.cpp work.cpp)
target_link_libraries(acuity_bench PRIVATE acuity)
add_dependencies(acuity_bench vmaf)

if(ACUITY_HAS_VULKAN AND ACUITY_TESTS)
  target_sources(acuity_bench PRIVATE vulkan_frames.cpp)
  target_compile_definitions(acuity_bench PRIVATE ACUITY_BENCH_VULKAN)
  target_link_libraries(acuity_bench PRIVATE acuity_vulkan_owner)
endif()
