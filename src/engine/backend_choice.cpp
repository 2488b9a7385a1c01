#include "engine/backend_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/os/machine.h"
#include "engine/kernel_trial.h"
#include "gpu/drivers.h"

namespace acuity {
namespace {

constexpr std::array<std::string_view, 6> kBackendNames{"auto", "cpu", "cuda", "vulkan", "hip", "sycl"};

// Opening a GPU takes some 300 ms, in which a core scores about this many pixels.
bool cpu_finishes_first(const Settings& settings, const Format& format, int threads) {
  constexpr double kPixelsWhileGpuStarts = 30e6;
  if (!settings.expected_frames) return false;
  const auto frames = static_cast<double>(*settings.expected_frames);
  const double busy_cores = std::clamp<double>(frames, 1, threads);
  return frames * format.width * format.height * settings.encodes < kPixelsWhileGpuStarts * busy_cores;
}

// `find_problem` returns nothing for a sound device.
void require_usable(const DeviceInfo& device, const std::function<std::string()>& find_problem) {
  std::string problem = device.problem;
  try {
    if (problem.empty()) problem = find_problem();
  } catch (const Error& error) {
    problem = error.what();
  }
  if (problem.empty()) return;
  throw Error(ErrorKind::device, fmt::format("{} device {} ({}) cannot be used: {}",
                                             to_string(device.backend), device.index, device.name, problem));
}

std::shared_ptr<gpu::Device> open_usable(const gpu::Driver& driver, const DeviceInfo& device) {
  std::shared_ptr<gpu::Device> opened;
  require_usable(device, [&] { return gpu::self_test(*(opened = driver.open(device))); });
  return opened;
}

// A machine with no driver is ordinary, but a GPU that is there and cannot be used deserves a warning.
std::shared_ptr<gpu::Device> open_first_real_gpu(const Settings& settings, const WorkPlan& plan,
                                                 std::vector<std::string>& warnings,
                                                 const gpu::DriverLoader& load) {
  for (const Backend backend : gpu::kGpuBackends) {
    const auto [driver, info] = survey(backend, load);
    for (const DeviceInfo& device : info.devices) {
      if (device.software || device.index != settings.device.value_or(device.index)) continue;
      try {
        std::shared_ptr<gpu::Device> opened = open_usable(*driver, device);
        require_sound_kernels(*opened, settings, plan, false);
        return opened;
      } catch (const Error& error) {
        warnings.emplace_back(error.what());
      }
    }
  }
  return nullptr;
}

}  // namespace

std::string_view to_string(Backend backend) { return kBackendNames.at(static_cast<std::size_t>(backend)); }

std::optional<Backend> parse_backend(std::string_view name) {
  const auto* const found = std::ranges::find(kBackendNames, name);
  if (found == kBackendNames.end()) return std::nullopt;
  return static_cast<Backend>(found - kBackendNames.begin());
}

DeviceInfo describe_cpu(SimdLevel level) {
  static const std::string processor = os::processor_name();
  return {.backend = Backend::cpu, .name = fmt::format("{}, {}", processor, to_string(level))};
}

Survey survey(Backend backend, const gpu::DriverLoader& load) {
  Survey found{.info = {.backend = backend}};
  try {
    found.driver = load(backend);
    found.info.devices = found.driver->devices();
    if (found.info.devices.empty()) found.info.problem = "its driver finds no device";
  } catch (const Error& error) {
    found.info.problem = error.what();
  }
  return found;
}

std::vector<BackendInfo> list_backends() {
  std::vector<BackendInfo> backends{
      {.backend = Backend::cpu, .devices = {describe_cpu(choose_simd_level(0))}}};
  for (const Backend backend : gpu::kGpuBackends) backends.push_back(survey(backend).info);
  return backends;
}

std::shared_ptr<gpu::Device> open_gpu(Backend backend, std::optional<int> index,
                                      const gpu::DriverLoader& load) {
  const auto [driver, info] = survey(backend, load);
  if (info.devices.empty()) {
    throw Error(ErrorKind::device,
                fmt::format("the {} back end cannot run: {}", to_string(backend), info.problem));
  }
  if (!index) {
    const auto usable = std::ranges::find(info.devices, "", &DeviceInfo::problem);
    index = usable == info.devices.end() ? 0 : usable->index;
  }
  if (*index < 0 || *index >= std::ssize(info.devices)) {
    throw Error(ErrorKind::device, fmt::format("there is no {} device {}: the last is {}", to_string(backend),
                                               *index, info.devices.size() - 1));
  }
  return open_usable(*driver, info.devices[*index]);
}

void require_sound_kernels(gpu::Device& device, const Settings& settings, const WorkPlan& plan,
                           bool imports) {
  require_usable(device.info(),
                 [&] { return try_kernels(device, plan, choose_simd_level(settings.cpu_mask), imports); });
}

std::shared_ptr<gpu::Device> choose_gpu(const Settings& settings, const WorkPlan& plan, int threads,
                                        std::vector<std::string>& warnings, const gpu::DriverLoader& load) {
  const Backend backend = settings.backend == Backend::automatic ? plan.named_backend : settings.backend;
  if (backend == Backend::cpu) {
    if (settings.device.value_or(0) == 0) return nullptr;
    throw Error(ErrorKind::device, fmt::format("there is no cpu device {}: the last is 0", *settings.device));
  }
  if (backend != Backend::automatic) {
    std::shared_ptr<gpu::Device> device = open_gpu(backend, settings.device, load);
    require_sound_kernels(*device, settings, plan, false);
    return device;
  }

  if (settings.device) {
    const std::size_t earlier = warnings.size();
    if (std::shared_ptr<gpu::Device> device = open_first_real_gpu(settings, plan, warnings, load))
      return device;
    if (warnings.size() > earlier) throw Error(ErrorKind::device, warnings.back());
    throw Error(ErrorKind::device, fmt::format("no usable GPU has the device number {}", *settings.device));
  }
  const bool has_kernels = std::ranges::any_of(
      plan.metrics, [](const PlannedMetric& metric) { return metric.definition->runs_on_gpu; });
  if (!has_kernels || cpu_finishes_first(settings, plan.scored_format(), threads)) return nullptr;
  return open_first_real_gpu(settings, plan, warnings, load);
}

}  // namespace acuity
