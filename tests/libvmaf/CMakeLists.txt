find_package(nlohmann_json REQUIRED)

# Through the shared library, as a client sees it.
acuity_add_test(libvmaf SOURCES frames_test.cpp hdr_test.cpp scores_test.cpp
  LIBRARIES vmaf acuity_test_support nlohmann_json::nlohmann_json)

# A program that is built without the sanitizers cannot link these libraries.
if(NOT ACUITY_SANITIZE AND NOT WIN32)
  add_test(NAME Install.ExamplesBuildAndAgree
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()
