target_sources(acuity PRIVATE aligned_array.cpp format.cpp options.cpp spelling.cpp version.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY acuity
  PROPERTIES COMPILE_DEFINITIONS ACUITY_VERSION="${PROJECT_VERSION}")
