#include "gpu/module.h"

#include <fmt/core.h>

#include "acuity/error.h"
#include "acuity/version.h"
#include "core/os/module.h"

namespace acuity::gpu {

std::unique_ptr<Driver> load_module(Backend backend) {
  const std::optional<std::filesystem::path> file = os::find_module_file(to_string(backend));
  if (!file) return nullptr;
  const os::Module module(*file);
  if (!module) throw Error(ErrorKind::device, "its module does not load: " + module.problem());
  const auto release = module.find<decltype(&acuity_module_version)>("acuity_module_version");
  const auto driver = module.find<decltype(&acuity_module_driver)>("acuity_module_driver");
  if (release == nullptr || driver == nullptr || std::string_view(release()) != version()) {
    throw Error(ErrorKind::device, fmt::format("'{}' is no module of Acuity {}", file->string(), version()));
  }
  return std::unique_ptr<Driver>(driver());
}

}  // namespace acuity::gpu
