#include "input/libav_module.h"

#include <fmt/core.h>

#include "acuity/error.h"
#include "acuity/version.h"
#include "core/os/module.h"

namespace acuity {
namespace {

struct LoadedModule {
  const Libav* libav = nullptr;
  std::string problem;
};

LoadedModule load_module() {
  const std::optional<std::filesystem::path> path = os::find_module_file("libav");
  if (!path)
    return {.problem = fmt::format("the module libacuity_libav{} is not installed", os::kModuleExtension)};
  const os::Module module(*path, true);
  if (!module) return {.problem = module.problem()};
  const auto entry = module.find<LibavEntry>("acuity_libav");
  const Libav* const libav = entry != nullptr ? entry(std::string(version()).c_str()) : nullptr;
  if (libav == nullptr) return {.problem = fmt::format("{} belongs to another release", path->string())};
  return {.libav = libav};
}

const LoadedModule& loaded_module() {
  static const LoadedModule module = load_module();
  return module;
}

}  // namespace

const Libav* find_libav() { return loaded_module().libav; }

const Libav& require_libav(std::string_view purpose) {
  if (const Libav* const libav = find_libav()) return *libav;
  throw Error(ErrorKind::input, fmt::format("{} needs FFmpeg's libraries, which cannot be loaded: {}",
                                            purpose, loaded_module().problem));
}

}  // namespace acuity
