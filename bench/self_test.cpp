// acuity_bench_self_test BACKEND with|without
// Opens the back end's first device, and prints the milliseconds from then until a tiny frame is scored. The
// difference between the two modes is what the self-test adds, without the set-up that any first run pays
// for.
#include "gpu/self_test.h"

#include <fmt/core.h>

#include <chrono>

#include "engine/engine.h"
#include "gpu/drivers.h"

using namespace acuity;

int main(int argc, char** argv) {
  try {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    const std::optional<Backend> backend = arguments.size() == 2 ? parse_backend(arguments[0]) : std::nullopt;
    if (!backend) throw Error(ErrorKind::usage, "usage: acuity_bench_self_test BACKEND with|without");
    const std::unique_ptr<gpu::Driver> driver = gpu::load_driver(*backend);
    const std::shared_ptr<gpu::Device> device = driver->open(driver->devices().at(0));

    const auto start = std::chrono::steady_clock::now();
    if (const std::string problem = arguments[1] == "with" ? gpu::self_test(*device) : ""; !problem.empty()) {
      throw Error(ErrorKind::device, problem);
    }
    Engine engine({64, 64, 8, Chroma::grey}, {.features = {{"psnr"}}, .threads = 1}, nullptr, device);
    engine.push([](const FrameBuffers& /*any_samples*/) {});
    engine.finish();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    fmt::print("{:.1f}\n", time.count());
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "acuity_bench_self_test: {}\n", error.what());
    return 1;
  }
}
