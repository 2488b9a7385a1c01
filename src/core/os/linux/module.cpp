#include "core/os/module.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <vector>

namespace acuity::os {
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
    // For a library in lib/, the Python package, and a program in bin/.
    folders = {own / "acuity", own / "lib/acuity", own.parent_path() / "lib/acuity",
               own.parent_path() / ACUITY_LIBRARY_DIR / "acuity"};
  }
  folders.emplace_back(ACUITY_INSTALLED_LIBRARY_DIR "/acuity");
  return folders;
}

}  // namespace

std::string library_file_name(std::string_view name, int version) {
  return fmt::format("lib{}.so.{}", name, version);
}

std::optional<fs::path> find_module_file(std::string_view name) {
  for (const fs::path& folder : module_folders()) {
    fs::path file = folder / fmt::format("libacuity_{}.so", name);
    if (std::error_code ignored; fs::exists(file, ignored)) return file;
  }
  return std::nullopt;
}

Module::Module(const fs::path& file, bool lazy)
    : handle_(dlopen(file.c_str(), (lazy ? RTLD_LAZY : RTLD_NOW) | RTLD_LOCAL)),
      problem_(handle_ == nullptr ? dlerror() : "") {}

void* Module::address_of(const char* name) const {
  return handle_ != nullptr ? dlsym(handle_, name) : nullptr;
}

}  // namespace acuity::os
