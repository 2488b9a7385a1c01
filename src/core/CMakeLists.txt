if(WIN32)
  set(system windows)
  target_link_libraries(acuity PRIVATE shlwapi)
  # For programs.
  add_library(acuity_manifest OBJECT os/windows/manifest.rc)
else()
  set(system linux)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp os/*.cpp os/${system}/*.cpp)
list(FILTER sources EXCLUDE REGEX "/sha256\\.cpp$")
target_sources(acuity PRIVATE ${sources})
set_source_files_properties(version.cpp TARGET_DIRECTORY acuity
  PROPERTIES COMPILE_DEFINITIONS ACUITY_VERSION="${PROJECT_VERSION}")
set_source_files_properties(os/linux/module.cpp TARGET_DIRECTORY acuity PROPERTIES COMPILE_DEFINITIONS
  "ACUITY_LIBRARY_DIR=\"${CMAKE_INSTALL_LIBDIR}\";ACUITY_INSTALLED_LIBRARY_DIR=\"${CMAKE_INSTALL_FULL_LIBDIR}\"")

find_path(NETTLE_INCLUDE_DIR nettle/sha2.h REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)
add_library(acuity_digest STATIC sha256.cpp)
target_include_directories(acuity_digest SYSTEM PRIVATE ${NETTLE_INCLUDE_DIR})
target_link_libraries(acuity_digest PRIVATE acuity ${NETTLE_LIBRARY})
