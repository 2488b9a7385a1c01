# Defines Acuity::compare and Acuity::acuity. The latter is a static library, so programs link its dependencies too.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(hwy)
include(${CMAKE_CURRENT_LIST_DIR}/AcuityTargets.cmake)
