# Finds the kernel compilers, and compiles and embeds each kernel for every back end that has one.
set(ACUITY_CUDA_ARCHITECTURES "75;80;90" CACHE STRING "GPUs to build machine code for; others compile PTX when they start")

if(ACUITY_CUDA AND CMAKE_CROSSCOMPILING)
  # Kernels and the driver's header are the same for all systems, but find_package() wants a library for the target.
  find_program(CUDAToolkit_NVCC_EXECUTABLE nvcc HINTS ${CUDAToolkit_ROOT}/bin)
  if(CUDAToolkit_NVCC_EXECUTABLE)
    file(REAL_PATH ${CUDAToolkit_NVCC_EXECUTABLE} nvcc)
    find_path(CUDAToolkit_INCLUDE_DIRS cuda.h REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
      PATHS ${nvcc}/../../include ${nvcc}/../../targets/x86_64-linux/include)
    set(ACUITY_HAS_CUDA ON)
  endif()
elseif(ACUITY_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(ACUITY_HAS_CUDA ON)
  endif()
endif()
if(ACUITY_VULKAN)
  find_program(ACUITY_GLSLC glslc)
  find_path(ACUITY_VULKAN_HEADERS vulkan/vulkan_core.h)
  if(ACUITY_GLSLC AND ACUITY_VULKAN_HEADERS)
    set(ACUITY_HAS_VULKAN ON)
  endif()
endif()
if(NOT ACUITY_HAS_CUDA)
  message(STATUS "The CUDA back end is left out: it needs ACUITY_CUDA=ON and a CUDA toolkit 12.0 or newer")
endif()
if(NOT ACUITY_HAS_VULKAN)
  message(STATUS "The Vulkan back end is left out: it needs ACUITY_VULKAN=ON, glslc and the Vulkan headers")
endif()

set(ACUITY_KERNEL_DIR ${PROJECT_BINARY_DIR}/generated/kernels)
set(ACUITY_PRELUDE_DIR ${PROJECT_SOURCE_DIR}/src/gpu/prelude)

# Optimising is left to the driver. glslc's -O drops EXACT from the copies that it makes of an unrolled loop's
# body, and then fuses their products and sums.
function(_acuity_compile_spirv output folder variant)
  add_custom_command(OUTPUT ${output}
    COMMAND ${ACUITY_GLSLC} --target-env=vulkan1.2 -O0 -Werror -I${PROJECT_SOURCE_DIR}/src -I${folder}
      -DVARIANT=${variant} -MD -MF ${output}.d -o ${output} ${ACUITY_PRELUDE_DIR}/vulkan.comp
    DEPFILE ${output}.d VERBATIM)
endfunction()

function(acuity_nvcc_flags result)
  # Warning 177 is for helpers and constants that one variant does not use.
  set(flags -std=c++20 --fmad=false -diag-suppress=177 -gencode=arch=compute_75,code=compute_75)
  foreach(architecture IN LISTS ACUITY_CUDA_ARCHITECTURES)
    list(APPEND flags -gencode=arch=compute_75,code=sm_${architecture})
  endforeach()
  if(ACUITY_WERROR)
    list(APPEND flags -Werror=all-warnings)
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(_acuity_compile_cuda output folder variant name)
  acuity_nvcc_flags(flags)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin ${flags}
      -I${PROJECT_SOURCE_DIR}/src -I${folder} -DVARIANT=${variant} -DKERNEL_NAME=${name}
      -MD -MF ${output}.d -o ${output} ${ACUITY_PRELUDE_DIR}/cuda.cu
    DEPFILE ${output}.d VERBATIM)
endfunction()

# acuity_add_kernel(<name> <file.k> [VARIANTS <count>])
# Compiles the file once for each VARIANT = 0, 1, ... The header "kernels/<name>.h" then declares the array
# acuity::kernels::<name>, indexed by variant.
function(acuity_add_kernel name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "VARIANTS" "")
  if(NOT arg_VARIANTS)
    set(arg_VARIANTS 1)
  endif()
  set(folder ${ACUITY_KERNEL_DIR}/${name})
  # The preludes include this name, since GLSL cannot include a macro.
  file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  file(CONFIGURE OUTPUT ${folder}/kernel.k CONTENT "#include \"${source}\"\n")

  set(images "")
  set(embeddings "")
  set(entries "")
  math(EXPR last "${arg_VARIANTS} - 1")
  foreach(variant RANGE ${last})
    set(id ${name}_${variant})
    set_property(GLOBAL APPEND PROPERTY ACUITY_KERNEL_VARIANTS ${id})
    set(spirv "nullptr, nullptr")
    set(cuda "nullptr")
    if(ACUITY_HAS_VULKAN)
      _acuity_compile_spirv(${folder}/${id}.spv ${folder} ${variant})
      list(APPEND images ${folder}/${id}.spv)
      string(APPEND embeddings "EMBED(acuity_${id}_spirv, \"${folder}/${id}.spv\")\n")
      set(spirv "acuity_${id}_spirv, acuity_${id}_spirv_end")
    endif()
    if(ACUITY_HAS_CUDA)
      _acuity_compile_cuda(${folder}/${id}.fatbin ${folder} ${variant} ${id})
      list(APPEND images ${folder}/${id}.fatbin)
      string(APPEND embeddings "EMBED(acuity_${id}_cuda, \"${folder}/${id}.fatbin\")\n")
      set(cuda "acuity_${id}_cuda")
    endif()
    string(APPEND entries "    {\"${id}\", ${spirv}, ${cuda}},\n")
  endforeach()

  configure_file(${PROJECT_SOURCE_DIR}/cmake/kernel.h.in ${ACUITY_KERNEL_DIR}/${name}.h @ONLY)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/kernel.cpp.in ${folder}/embed.cpp @ONLY)
  add_library(${name}_kernel OBJECT ${folder}/embed.cpp ${images})
  target_include_directories(${name}_kernel PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
  set_source_files_properties(${folder}/embed.cpp PROPERTIES OBJECT_DEPENDS "${images}")
  target_sources(acuity PRIVATE $<TARGET_OBJECTS:${name}_kernel>)
endfunction()
