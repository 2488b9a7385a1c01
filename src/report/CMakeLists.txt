# read_page_files(<variable> <file>...) joins files of page/, and configures again when one changes.
function(read_page_files variable)
  set(joined "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
    file(READ page/${name} content)
    string(APPEND joined "${content}")
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

read_page_files(html page.html)
read_page_files(style page.css)
read_page_files(script data.js plot.js marks.js timeline.js distribution.js rates.js table.js export.js viewer.js flip.js
  outcome.js main.js)
configure_file(page_source.cpp.in ${PROJECT_BINARY_DIR}/generated/page_source.cpp @ONLY)

add_library(acuity_report STATIC
  damage_map.cpp entries.cpp flip.cpp marks.cpp outcome.cpp pictures.cpp rate_data.cpp remarks.cpp report.cpp series.cpp
  ${PROJECT_BINARY_DIR}/generated/page_source.cpp)
find_package(nlohmann_json 3.10 REQUIRED)
target_link_libraries(acuity_report PUBLIC acuity_rates acuity_run nlohmann_json::nlohmann_json)
