add_library(acuity_check STATIC check.cpp generated.cpp report.cpp sample.cpp)
target_link_libraries(acuity_check PUBLIC acuity_comparison)
