# What the libav module uses too.
add_library(acuity_input_base OBJECT input_file.cpp picture_buffer.cpp planar_source.cpp source.cpp)
target_link_libraries(acuity_input_base PUBLIC acuity)

add_library(acuity_input STATIC $<TARGET_OBJECTS:acuity_input_base>
  aligner.cpp conversion.cpp frame_queue.cpp libav_module.cpp matching.cpp open_source.cpp
  partner_finder.cpp signature.cpp y4m.cpp)
target_link_libraries(acuity_input PUBLIC acuity)

option(ACUITY_LIBAV "Decode containers and scale pictures if FFmpeg's libraries are found" ON)
if(ACUITY_LIBAV)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(LIBAV QUIET IMPORTED_TARGET libavformat>=59 libavcodec libavutil libswscale)
  endif()
endif()
if(LIBAV_FOUND)
  message(STATUS "Containers and scaling: with libavformat ${LIBAV_libavformat_VERSION}")
  add_subdirectory(libav)
else()
  message(STATUS "Containers and scaling: left out, without FFmpeg's libraries; raw and Y4M video still work")
endif()
