#include "libvmaf/configuration.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.h"
#include "libvmaf/boundary.h"

namespace acuity::libvmaf {
namespace {

// An empty variable counts as unset.
std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<int> number_variable(const char* name) {
  const std::string_view text = variable(name);
  if (text.empty()) return std::nullopt;
  if (const std::optional<int> number = parse_exactly<int>(text); number >= 0) return number;
  throw Failure(EINVAL, fmt::format("{} is '{}', but must be a whole number from 0", name, text));
}

std::optional<Backend> backend_variable() {
  const std::string_view text = variable("ACUITY_BACKEND");
  const std::optional<Backend> backend = parse_backend(text);
  if (backend || text.empty()) return backend;
  throw Failure(
      EINVAL, fmt::format("ACUITY_BACKEND is '{}', but must be auto, cpu, cuda, vulkan, hip or sycl", text));
}

int at_least_one(unsigned value) {
  return static_cast<int>(std::clamp<unsigned>(value, 1, std::numeric_limits<int>::max()));
}

}  // namespace

Settings to_settings(const VmafConfiguration& configuration) {
  const std::optional<int> device = number_variable("ACUITY_DEVICE");
  // Models predict on request, from the stored scores.
  return {.predict = false,
          .lenient_options = true,
          .backend = backend_variable().value_or(device ? Backend::automatic : Backend::cpu),
          .device = device,
          .threads = number_variable("ACUITY_THREADS").value_or(at_least_one(configuration.n_threads)),
          .cpu_mask = static_cast<std::uint32_t>(configuration.cpumask),
          .subsample = at_least_one(configuration.n_subsample)};
}

}  // namespace acuity::libvmaf
