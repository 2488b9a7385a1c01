// libavfilter, loaded on demand: with the libraries that it pulls in, it takes about 20 ms.
#pragma once

#include "input/libav/handles.h"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace acuity::libav {

struct FilterLibrary {
  decltype(&avfilter_graph_alloc) graph_alloc;
  decltype(&avfilter_graph_free) graph_free;
  decltype(&avfilter_graph_parse_ptr) graph_parse;
  decltype(&avfilter_graph_config) graph_config;
  decltype(&avfilter_graph_get_filter) graph_get_filter;
  decltype(&av_buffersrc_add_frame) add_frame;
  decltype(&av_buffersink_get_frame) get_frame;
  decltype(&av_buffersink_get_time_base) get_time_base;
};

// Throws ErrorKind::unsupported.
[[nodiscard]] const FilterLibrary& filter_library();

}  // namespace acuity::libav
