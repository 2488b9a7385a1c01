# The libraries above the engine. docs/architecture.md says what each owns.

# acuity_add_layer(<name> <library>...) makes acuity_<name> of the current folder's C++ files, less main.cpp.
function(acuity_add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(acuity_${name} STATIC ${sources})
  target_link_libraries(acuity_${name} PUBLIC ${ARGN})
endfunction()
