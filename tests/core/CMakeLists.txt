acuity_add_test(core SOURCES format_test.cpp options_test.cpp os_test.cpp)
