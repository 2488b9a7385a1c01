# Shared, so that a program needs none of its dependencies, and finds the modules beside it.
add_library(acuity_compare SHARED compare.cpp)
target_link_libraries(acuity_compare PRIVATE acuity_run)
target_include_directories(acuity_compare INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(acuity_compare PUBLIC cxx_std_20)
target_link_options(acuity_compare PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(acuity_compare PROPERTIES EXPORT_NAME compare SOVERSION 0)
