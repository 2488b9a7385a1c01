target_sources(acuity PRIVATE aligned_array.cpp format.cpp module_file.cpp options.cpp spelling.cpp version.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY acuity
  PROPERTIES COMPILE_DEFINITIONS ACUITY_VERSION="${PROJECT_VERSION}")
set_source_files_properties(module_file.cpp TARGET_DIRECTORY acuity PROPERTIES COMPILE_DEFINITIONS
  "ACUITY_LIBRARY_DIR=\"${CMAKE_INSTALL_LIBDIR}\";ACUITY_INSTALLED_LIBRARY_DIR=\"${CMAKE_INSTALL_FULL_LIBDIR}\"")
