# The man page and the shell completions follow from the tables of flags and subcommands.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "The man page and the completions are left out: their generator cannot run on this machine")
  return()
endif()

add_executable(acuity_manual completions.cpp main.cpp man_page.cpp)
target_link_libraries(acuity_manual PRIVATE acuity_cli)
target_compile_options(acuity_manual PRIVATE -O0)
set_target_properties(acuity_manual PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(share ${PROJECT_BINARY_DIR}/share)
set(kinds man bash zsh fish)
set(files man/man1/acuity.1 bash-completion/completions/acuity zsh/site-functions/_acuity
  fish/vendor_completions.d/acuity.fish)
list(TRANSFORM files PREPEND ${share}/)
foreach(kind file IN ZIP_LISTS kinds files)
  add_custom_command(OUTPUT ${file} COMMAND acuity_manual ${kind} ${file} DEPENDS acuity_manual VERBATIM)
endforeach()
add_custom_target(acuity_manual_files ALL DEPENDS ${files})
install(DIRECTORY ${share}/ TYPE DATA)
