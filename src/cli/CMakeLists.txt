add_library(acuity_cli STATIC
  check_command.cpp command.cpp command_line.cpp console.cpp delivery.cpp flags.cpp interruption.cpp listings.cpp
  log_names.cpp presets.cpp request_strings.cpp result_flags.cpp run.cpp saved_logs.cpp)
target_link_libraries(acuity_cli PUBLIC acuity_check acuity_report)

add_executable(acuity_command main.cpp)
set_target_properties(acuity_command PROPERTIES OUTPUT_NAME acuity)
target_link_libraries(acuity_command PRIVATE acuity_cli)

# Under this name the program keeps libvmaf's habits. Only the component libvmaf installs it.
add_custom_command(TARGET acuity_command POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink acuity ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vmaf
  VERBATIM)

install(TARGETS acuity_command RUNTIME)
