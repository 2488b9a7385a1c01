#include "input/libav/filter_library.h"

#include <fmt/core.h>

#include "acuity/error.h"
#include "core/os/module.h"

namespace acuity::libav {
namespace {

FilterLibrary load_filter_library() {
  const os::Module library("libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR), true);
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = library.find<Function*>(name);
    if (function != nullptr) return;
    throw Error(ErrorKind::unsupported,
                fmt::format("deinterlacing needs FFmpeg's libavfilter: {}",
                            library ? fmt::format("it lacks {}", name) : library.problem()));
  };
  FilterLibrary calls{};
  find(calls.graph_alloc, "avfilter_graph_alloc");
  find(calls.graph_free, "avfilter_graph_free");
  find(calls.graph_parse, "avfilter_graph_parse_ptr");
  find(calls.graph_config, "avfilter_graph_config");
  find(calls.graph_get_filter, "avfilter_graph_get_filter");
  find(calls.add_frame, "av_buffersrc_add_frame");
  find(calls.get_frame, "av_buffersink_get_frame");
  find(calls.get_time_base, "av_buffersink_get_time_base");
  return calls;
}

}  // namespace

const FilterLibrary& filter_library() {
  static const FilterLibrary library = load_filter_library();
  return library;
}

}  // namespace acuity::libav
