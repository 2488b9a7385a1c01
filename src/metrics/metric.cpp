#include "metrics/metric.h"

#include <fmt/core.h>

namespace acuity {

void append_ratio_outputs(const std::string& name, int scales, std::vector<Output>& outputs) {
  outputs.insert(outputs.end(), {{name}, {name + "_num"}, {name + "_den"}});
  for (int scale = 0; scale < scales; ++scale) {
    for (const char* part : {"num", "den"})
      outputs.push_back({fmt::format("{}_{}_scale{}", name, part, scale)});
  }
}

void require_size(std::string_view metric, const Format& format, int min_width, int min_height) {
  if (format.width >= min_width && format.height >= min_height) return;
  throw Error(ErrorKind::unsupported,
              fmt::format("{} needs pictures of at least {}x{}, but these are {}x{}", metric, min_width,
                          min_height, format.width, format.height));
}

void require_chroma(std::string_view metric, const Format& format) {
  if (format.has_chroma()) return;
  throw Error(ErrorKind::unsupported,
              fmt::format("{} needs chroma planes, but these pictures are {}", metric, to_string(format)));
}

}  // namespace acuity
