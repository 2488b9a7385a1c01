#include <fmt/core.h>

#include "bench.h"

namespace acuity::bench {
namespace {

constexpr const char* kUsage =
    R"(usage: acuity_bench WAY WHERE SECONDS REFERENCE DISTORTED [model=VERSION | FEATURE]...
  host BACKEND              frames in host memory; cpu is one thread
  cuda LIBVMAF.so           luma on a CUDA device
  cuda_chroma LIBVMAF.so    all planes on a CUDA device
  vulkan LIBVMAF.so         frames in Vulkan images
  vulkan_ways LIBVMAF.so    the same, for each way to import them; needs a model
Prints frames per second.)";

void run(std::span<const std::string> arguments) {
  if (arguments.size() < 6) throw Error(ErrorKind::usage, kUsage);
  const std::string& way = arguments[0];
  const std::string& where = arguments[1];
  const Work work(arguments.subspan(2));
  const auto print = [](double rate) { fmt::print("{:.2f}\n", rate); };
  if (const auto backend = parse_backend(where); way == "host" && backend)
    return print(time_host_frames(work, *backend));
  if (way == "cuda" || way == "cuda_chroma") return print(time_cuda_frames(work, where, way != "cuda"));
#ifdef ACUITY_BENCH_VULKAN
  if (way == "vulkan") return print(time_vulkan_frames(work, where));
  if (way == "vulkan_ways") return compare_vulkan_imports(work, where);
#endif
  throw Error(ErrorKind::usage, kUsage);
}

}  // namespace
}  // namespace acuity::bench

int main(int argc, char** argv) {
  try {
    acuity::bench::run(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "acuity_bench: {}\n", error.what());
    return 1;
  }
}
