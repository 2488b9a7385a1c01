#include "gpu/module.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>

#include "acuity/error.h"
#include "acuity/version.h"

namespace acuity::gpu {
namespace {

namespace fs = std::filesystem;

// Of the program or shared library that holds this code.
fs::path own_folder() {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  return fs::canonical(in_library ? object->l_name : "/proc/self/exe", ignored).parent_path();
}

std::vector<fs::path> module_folders() {
  if (const char* const chosen = std::getenv("ACUITY_MODULE_DIR"); chosen != nullptr && *chosen != '\0') {
    return {chosen};
  }
  std::vector<fs::path> folders;
  if (const fs::path own = own_folder(); !own.empty()) {
    folders = {own / "acuity", own.parent_path() / "lib/acuity",
               own.parent_path() / ACUITY_LIBRARY_DIR / "acuity"};
  }
  folders.emplace_back(ACUITY_INSTALLED_LIBRARY_DIR "/acuity");
  return folders;
}

std::unique_ptr<Driver> start(const fs::path& file) {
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
  for (const fs::path& folder : module_folders()) {
    const fs::path file = folder / fmt::format("libacuity_{}.so", to_string(backend));
    std::error_code ignored;
    if (fs::exists(file, ignored)) return start(file);
  }
  return nullptr;
}

}  // namespace acuity::gpu
