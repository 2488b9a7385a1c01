// Shared libraries that are loaded on demand: drivers, and Acuity's own modules.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace acuity::os {

#ifdef _WIN32
inline constexpr const char* kCudaLibrary = "nvcuda.dll";
inline constexpr const char* kNvdecLibrary = "nvcuvid.dll";
inline constexpr const char* kVulkanLibrary = "vulkan-1.dll";
inline constexpr const char* kModuleExtension = ".dll";
#else
inline constexpr const char* kCudaLibrary = "libcuda.so.1";
inline constexpr const char* kNvdecLibrary = "libnvcuvid.so.1";
inline constexpr const char* kVulkanLibrary = "libvulkan.so.1";
inline constexpr const char* kModuleExtension = ".so";
#endif

// Such as libavfilter.so.10 or avfilter-10.dll.
[[nodiscard]] std::string library_file_name(std::string_view name, int version);

// libacuity_<name>.so or .dll, in ACUITY_MODULE_DIR if that is set, or else near this code or where it is
// installed.
[[nodiscard]] std::optional<std::filesystem::path> find_module_file(std::string_view name);

// Never unloaded: drivers and run times keep threads and exit handlers.
class Module {
 public:
  // `lazy` binds each function at its first call, which starts large libraries sooner.
  explicit Module(const std::filesystem::path& file, bool lazy = false);

  explicit operator bool() const { return handle_ != nullptr; }
  // Why it did not load.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  // Null if it lacks the function, or did not load.
  template <class Pointer>
  [[nodiscard]] Pointer find(const char* name) const {
    return reinterpret_cast<Pointer>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_;
  std::string problem_;
};

}  // namespace acuity::os
