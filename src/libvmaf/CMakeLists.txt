set(libvmaf_version 3.2.0)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(acuity_libvmaf OBJECT ${sources})
target_link_libraries(acuity_libvmaf PUBLIC acuity_logs)
# C callers can put any number into an enum, and get an error code for it.
if(ACUITY_SANITIZE MATCHES undefined)
  target_compile_options(acuity_libvmaf PUBLIC -fno-sanitize=enum)
endif()

add_library(vmaf SHARED)
target_link_libraries(vmaf PRIVATE acuity_libvmaf)
target_include_directories(vmaf INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_options(vmaf PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(vmaf PROPERTIES VERSION ${libvmaf_version} SOVERSION 3
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# One archive with all of Acuity's code, the embedded kernels included.
get_target_property(kernel_objects acuity SOURCES)
list(FILTER kernel_objects INCLUDE REGEX TARGET_OBJECTS)
add_library(vmaf_static STATIC $<TARGET_OBJECTS:acuity_libvmaf> $<TARGET_OBJECTS:acuity_logs>
  $<TARGET_OBJECTS:acuity_results>
  $<TARGET_OBJECTS:acuity> ${kernel_objects})
add_dependencies(vmaf_static acuity acuity_logs)
set_target_properties(vmaf_static PROPERTIES OUTPUT_NAME vmaf LINKER_LANGUAGE CXX)

# The file finds the prefix from its own place, so `cmake --install --prefix` and moving the tree both work.
file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_prefix ${pc_prefix})
set(prefix_variable "\${prefix}")
cmake_path(APPEND prefix_variable ${CMAKE_INSTALL_LIBDIR} OUTPUT_VARIABLE pc_libdir)
cmake_path(APPEND prefix_variable ${CMAKE_INSTALL_INCLUDEDIR} OUTPUT_VARIABLE pc_includedir)

# A static link by the C compiler needs the C++ runtime too.
find_package(hwy REQUIRED)
set(pc_private "")
foreach(library fmt::fmt hwy::hwy)
  get_target_property(file ${library} LOCATION)
  cmake_path(GET file PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    string(APPEND pc_private "-L${folder} ")
  endif()
endforeach()
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc|c)\\+\\+$")
string(APPEND pc_private "-lexpat -lfmt -lhwy -l${cxx_runtime} -pthread -ldl -lm")
configure_file(libvmaf.pc.in libvmaf.pc @ONLY)

# These files have libvmaf's names, so only `cmake --install --component libvmaf` installs them.
set(on_request COMPONENT libvmaf EXCLUDE_FROM_ALL)
install(TARGETS vmaf vmaf_static LIBRARY ${on_request} ARCHIVE ${on_request})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/libvmaf TYPE INCLUDE ${on_request})
# The libraries embed the models, so their notice goes with them.
install(FILES ${PROJECT_BINARY_DIR}/models/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/acuity/models ${on_request})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libvmaf.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${on_request})
