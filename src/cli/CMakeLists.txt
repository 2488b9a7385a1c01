acuity_add_layer(cli acuity_report acuity_search)
target_sources(acuity_cli PRIVATE check/check.cpp check/report.cpp check/sample.cpp)

add_executable(acuity_command main.cpp)
set_target_properties(acuity_command PROPERTIES OUTPUT_NAME acuity)
target_link_libraries(acuity_command PRIVATE acuity_cli)

# Under this name the program keeps libvmaf's habits. Only the component libvmaf installs it.
if(WIN32)
  set(link_vmaf copy $<TARGET_FILE:acuity_command> ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vmaf.exe)
  target_link_libraries(acuity_command PRIVATE acuity_manifest)
else()
  set(link_vmaf create_symlink acuity ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vmaf)
endif()
add_custom_command(TARGET acuity_command POST_BUILD COMMAND ${CMAKE_COMMAND} -E ${link_vmaf} VERBATIM)

install(TARGETS acuity_command RUNTIME)

add_subdirectory(manual)
