acuity_add_test(command_line SOURCES command_line_test.cpp console_test.cpp LIBRARIES acuity_cli)

# These run the built program through the shell.
acuity_add_test(command SOURCES command_test.cpp)
target_compile_definitions(command_test PRIVATE ACUITY_BIN_DIR="$<TARGET_FILE_DIR:acuity_command>")
add_dependencies(command_test acuity_command)
