add_library(acuity_comparison STATIC
  comparison.cpp fault_watch.cpp identity.cpp inspection.cpp ladder.cpp models.cpp scoring_group.cpp sha256.cpp)
target_link_libraries(acuity_comparison PUBLIC acuity_input acuity_output)
