target_sources(acuity PRIVATE device.cpp drivers.cpp move.cpp self_test.cpp)
acuity_add_kernel(move move.k)
acuity_add_kernel(self_test self_test.k)
set_source_files_properties(drivers.cpp TARGET_DIRECTORY acuity PROPERTIES COMPILE_DEFINITIONS
  "ACUITY_HAS_CUDA=$<BOOL:${ACUITY_HAS_CUDA}>;ACUITY_HAS_VULKAN=$<BOOL:${ACUITY_HAS_VULKAN}>")

# Only headers are used: the drivers are loaded at run time.
if(ACUITY_HAS_CUDA)
  target_sources(acuity PRIVATE cuda/api.cpp cuda/device.cpp cuda/nvdec.cpp)
  list(JOIN ACUITY_CUDA_ARCHITECTURES "," architectures)
  set_source_files_properties(cuda/device.cpp TARGET_DIRECTORY acuity PROPERTIES COMPILE_DEFINITIONS
    ACUITY_CUDA_ARCHITECTURES=${architectures})
  target_include_directories(acuity SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
if(ACUITY_HAS_VULKAN)
  target_sources(acuity PRIVATE
    vulkan/buffer.cpp vulkan/context.cpp vulkan/device.cpp vulkan/commands.cpp
    vulkan/instance.cpp vulkan/program.cpp vulkan/requirements.cpp vulkan/video.cpp)
  target_include_directories(acuity SYSTEM PRIVATE ${ACUITY_VULKAN_HEADERS})
endif()
