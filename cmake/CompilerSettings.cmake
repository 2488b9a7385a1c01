# Language level, warnings, sanitizers and output folders for every target.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A fused multiply-add rounds once where libvmaf rounds twice, so scores would depend on the processor.
add_compile_options(-ffp-contract=off)

if(MINGW)
  # GCC spills AVX registers with aligned moves, to a stack that it aligns to 16 bytes only.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  # Its math.h would otherwise turn powf into pow, past ACUITY_MATH_LIBRARY.
  add_compile_definitions(__CRT__NO_INLINE)
  # packaging/libraries.sh puts a header there with which paths are UTF-8.
  include_directories(SYSTEM ${CMAKE_FIND_ROOT_PATH}/libstdc++)
  # Windows has no visibility of symbols.
  add_compile_options(-Wno-attributes)
  # As much as Linux gives each thread.
  add_link_options(LINKER:--stack,8388608)
endif()

# __FILE__ counts from the checkout, so that an object is the same wherever that lies, and ccache can share it.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache")
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
  add_compile_options(-fmacro-prefix-map=${checkout}/=)
endif()

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(ACUITY_WERROR)
  add_compile_options(-Werror)
endif()

if(ACUITY_SANITIZE)
  add_compile_options(-fsanitize=${ACUITY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ACUITY_SANITIZE})
  # UBSan's checks of each pointer use take 40% of the compile time. The scoring library keeps them, for its vector
  # code; elsewhere AddressSanitizer catches a null or stray pointer.
  add_compile_options(
    "$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,acuity>>:-fno-sanitize=vptr,null,alignment,pointer-overflow,object-size>")
endif()

option(ACUITY_FUZZ "Build the fuzzers; needs clang with libFuzzer" OFF)
if(ACUITY_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "ACUITY_FUZZ needs clang: use the preset `fuzz`, or set CMAKE_CXX_COMPILER")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
