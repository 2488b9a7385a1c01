# A project of its own, which uses an installed Acuity:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(AcuityExample LANGUAGES CXX)

find_package(Acuity 0.1 REQUIRED)
add_executable(score score.cpp)
target_link_libraries(score PRIVATE Acuity::acuity)
add_executable(compare compare.cpp)
target_link_libraries(compare PRIVATE Acuity::compare)
