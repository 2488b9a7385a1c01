#include "core/os/module.h"

#include <fmt/core.h>

#include "core/os/windows/system.h"

namespace acuity::os {
namespace {

// Of the program or DLL that holds this code.
std::filesystem::path own_folder() {
  HMODULE own = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&own_folder), &own);
  const auto file =
      text_from([own](wchar_t* text, DWORD room) { return GetModuleFileNameW(own, text, room); });
  return std::filesystem::path(file.value_or(L"")).parent_path();
}

// Never from the current folder or the PATH, where anybody may have put a DLL of that name.
HMODULE load_library(const std::filesystem::path& file) {
  std::error_code ignored;
  std::filesystem::path whole =
      file.has_parent_path() ? std::filesystem::absolute(file, ignored) : own_folder() / file;
  if (!std::filesystem::exists(whole, ignored))
    return LoadLibraryExW(file.c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return LoadLibraryExW(whole.make_preferred().c_str(), nullptr,
                        LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
}

}  // namespace

std::string library_file_name(std::string_view name, int version) {
  return fmt::format("{}-{}.dll", name, version);
}

std::optional<std::filesystem::path> find_module_file(std::string_view name) {
  const std::optional<std::wstring> chosen = variable(L"ACUITY_MODULE_DIR");
  std::filesystem::path file =
      (chosen ? std::filesystem::path(*chosen) : own_folder()) / fmt::format("libacuity_{}.dll", name);
  if (std::error_code ignored; std::filesystem::exists(file, ignored)) return file;
  return std::nullopt;
}

Module::Module(const std::filesystem::path& file, bool /*lazy*/) : handle_(load_library(file)) {
  const auto code = static_cast<int>(GetLastError());
  if (handle_ == nullptr)
    problem_ = fmt::format("{}: {}", file.string(), std::system_category().message(code));
}

void* Module::address_of(const char* name) const {
  return handle_ != nullptr ? reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name))
                            : nullptr;
}

}  // namespace acuity::os
