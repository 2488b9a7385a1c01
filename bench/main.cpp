// acuity_bench host|device|LIBVMAF.so SECONDS [flags of acuity]
// Prints frames per second, a tab, and the device.
#include <fmt/core.h>

#include "bench.h"
#include "cli/command_line.h"

namespace acuity::bench {

namespace {

Timing run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2)
    throw Error(ErrorKind::usage, "usage: acuity_bench host|device|LIBVMAF.so SECONDS [flags of acuity]");
  const std::string& mode = arguments[0];
  const double seconds = std::stod(arguments[1]);
  const Request request = parse_command_line(std::span(arguments).subspan(2), false);
  MatchedPair inputs(request.comparison);
  if (mode == "host" || mode == "device") return time_own_engine(request, inputs, mode == "device", seconds);
  return time_peer_cuda(mode, request, inputs, seconds);
}

}  // namespace
}  // namespace acuity::bench

int main(int argc, char** argv) {
  try {
    const acuity::bench::Timing timing = acuity::bench::run({argv + 1, argv + argc});
    fmt::print("{:.2f}\t{}\n", timing.frames_per_second, timing.device);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "acuity_bench: {}\n", error.what());
    return 1;
  }
}
