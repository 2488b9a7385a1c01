# Copied into the build folder, where it defines that build's libraries for python/CMakeLists.txt.
foreach(package Threads fmt hwy EXPAT nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/AcuityBuildTargets.cmake)
