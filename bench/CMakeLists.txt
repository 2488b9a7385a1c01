add_executable(acuity_bench main.cpp own_engine.cpp peer_cuda.cpp)
target_link_libraries(acuity_bench PRIVATE acuity_cli)
