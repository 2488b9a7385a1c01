add_library(acuity_test_support STATIC clips.cpp processors.cpp)
target_include_directories(acuity_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(acuity_test_support PRIVATE -O1)
target_link_libraries(acuity_test_support PUBLIC acuity GTest::gtest)

add_library(acuity_emulated STATIC
  emulated/device.cpp emulated/kernels.cpp emulated/work_group.cpp faulty_device.cpp)
add_dependencies(acuity_emulated acuity_kernel_bodies)
target_include_directories(acuity_emulated
  PUBLIC ${PROJECT_SOURCE_DIR}/tests PRIVATE ${PROJECT_BINARY_DIR}/generated)
# Kernels read one buffer as several types, and cannot leave a parameter unnamed.
target_compile_options(acuity_emulated PRIVATE -O1 -fno-strict-aliasing -Wno-unused-parameter)
target_link_libraries(acuity_emulated PUBLIC acuity)
set_source_files_properties(emulated/work_group.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
# It spells the kernels' macros in its own way.
set_source_files_properties(emulated/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(acuity_footage STATIC footage.cpp)
target_include_directories(acuity_footage PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(acuity_footage PRIVATE -O0)
target_compile_definitions(acuity_footage PRIVATE ACUITY_HAS_LIBAV=$<TARGET_EXISTS:acuity_libav>)
target_link_libraries(acuity_footage PUBLIC acuity_test_folders acuity_run GTest::gmock)
