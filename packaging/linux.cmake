# Compiles for glibc 2.28, with the C++ run time linked in. packaging/libraries.sh sets the variables.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
set(CMAKE_CROSSCOMPILING_EMULATOR env)
# GCC 12.4 reports these wrongly within fmt.
set(CMAKE_CXX_FLAGS_INIT "-Wno-array-bounds -Wno-stringop-overflow")
foreach(kind EXE SHARED MODULE)
  # A host's own copies of these libraries must neither replace ours nor be replaced.
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static-libstdc++ -Wl,--exclude-libs,ALL")
endforeach()
