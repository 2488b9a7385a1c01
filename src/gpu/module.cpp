#include "gpu/module.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "acuity/error.h"
#include "acuity/version.h"
#include "core/module_file.h"

namespace acuity::gpu {
namespace {

std::unique_ptr<Driver> start(const std::filesystem::path& file) {
  // Never closed: run times keep threads and exit handlers.
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw Error(ErrorKind::device, fmt::format("its module does not load: {}", dlerror()));
  const auto release =
      reinterpret_cast<decltype(&acuity_module_version)>(dlsym(library, "acuity_module_version"));
  const auto driver =
      reinterpret_cast<decltype(&acuity_module_driver)>(dlsym(library, "acuity_module_driver"));
  if (release == nullptr || driver == nullptr || std::string_view(release()) != version()) {
    throw Error(ErrorKind::device, fmt::format("'{}' is no module of Acuity {}", file.string(), version()));
  }
  return std::unique_ptr<Driver>(driver());
}

}  // namespace

std::unique_ptr<Driver> load_module(Backend backend) {
  const std::optional<std::filesystem::path> file = find_module_file(to_string(backend));
  return file ? start(*file) : nullptr;
}

}  // namespace acuity::gpu
