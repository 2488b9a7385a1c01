#include "gpu/vulkan/instance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "acuity/error.h"
#include "core/os/module.h"

// Device functions are looked up through the instance too, which serves every device at the cost of a jump.
#define ACUITY_FIND(name) reinterpret_cast<PFN_##name>(find(#name))

namespace acuity::gpu::vulkan {
namespace {

std::string_view explain(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of device memory";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost";
    case VK_ERROR_LAYER_NOT_PRESENT:
      return "the validation layer is not installed";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "no working driver is installed";
    default:
      return "the driver failed";
  }
}

bool wants_validation() {
  const char* setting = std::getenv("ACUITY_VULKAN_VALIDATION");
  return setting != nullptr && std::string_view(setting) == "1";
}

// A driver may compile kernels differently for a later version, as it then does in a caller's instance.
u32 wanted_version() {
  const char* const setting = std::getenv("ACUITY_VULKAN_API");
  if (setting == nullptr || *setting == '\0') return VK_API_VERSION_1_2;
  for (const u32 minor : {2, 3, 4}) {
    if (setting == fmt::format("1.{}", minor)) return VK_MAKE_API_VERSION(0, 1, minor, 0);
  }
  throw Error(ErrorKind::device, fmt::format("ACUITY_VULKAN_API is '{}', not 1.2, 1.3 or 1.4", setting));
}

PFN_vkGetInstanceProcAddr require_loader() {
  if (const PFN_vkGetInstanceProcAddr find_function = open_loader()) return find_function;
  throw Error(ErrorKind::device, fmt::format("the Vulkan loader ({}) is not installed", os::kVulkanLibrary));
}

}  // namespace

PFN_vkGetInstanceProcAddr open_loader() {
  return os::Module(os::kVulkanLibrary).find<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr");
}

Instance::Instance(bool validate, bool for_video) : find_function_(require_loader()) {
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
      .pApplicationName = "Acuity",
      .apiVersion = std::max(wanted_version(), for_video ? VK_API_VERSION_1_3 : 0)};
  const u32 layers = validate || wants_validation() ? 1 : 0;
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo settings{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application,
                                      .enabledLayerCount = layers,
                                      .ppEnabledLayerNames = &layer,
                                      .enabledExtensionCount = layers,
                                      .ppEnabledExtensionNames = &extension};
  check(ACUITY_FIND(vkCreateInstance)(&settings, nullptr, &handle_), "start");

  if (!find_functions()) {
    api_.vkDestroyInstance(handle_, nullptr);
    throw Error(ErrorKind::device, "the Vulkan loader is older than version 1.2");
  }

  if (layers == 0) return;
  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = note_complaint,
      .pUserData = this};
  check(ACUITY_FIND(vkCreateDebugUtilsMessengerEXT)(handle_, &listener, nullptr, &messenger_),
        "listen to the validation layer");
}

Instance::Instance(const BorrowedVulkan& borrowed)
    : find_function_(borrowed.find_function != nullptr
                         ? reinterpret_cast<PFN_vkGetInstanceProcAddr>(borrowed.find_function)
                         : require_loader()),
      owned_(false),
      handle_(reinterpret_cast<VkInstance>(borrowed.instance)) {
  if ((borrowed.api_version != 0 && borrowed.api_version < VK_API_VERSION_1_2) || !find_functions()) {
    throw Error(ErrorKind::unsupported, "the Vulkan instance is older than version 1.2");
  }
}

bool Instance::find_functions() {
  bool complete = true;
#define ACUITY_RESOLVE(name)     \
  api_.name = ACUITY_FIND(name); \
  complete = complete && api_.name != nullptr;
  ACUITY_VULKAN_FUNCTIONS(ACUITY_RESOLVE)
  return complete;
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE)
    ACUITY_FIND(vkDestroyDebugUtilsMessengerEXT)(handle_, messenger_, nullptr);
  if (owned_) api_.vkDestroyInstance(handle_, nullptr);
}

void Instance::check(VkResult result, const char* action) const {
  if (result < 0) {
    throw Error(ErrorKind::device, fmt::format("Vulkan could not {}: {} (error {})", action, explain(result),
                                               static_cast<int>(result)));
  }
  if (messenger_ == VK_NULL_HANDLE) return;
  const std::scoped_lock lock(complaint_mutex_);
  if (!complaint_.empty())
    throw Error(ErrorKind::device, "the Vulkan validation layer reports: " + complaint_);
}

VkBool32 Instance::note_complaint(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                  VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                  const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
  // Printed too, since no check follows a complaint about teardown.
  fmt::print(stderr, "Vulkan validation: {}\n", data->pMessage);
  auto& self = *static_cast<Instance*>(instance);
  const std::scoped_lock lock(self.complaint_mutex_);
  if (self.complaint_.empty()) self.complaint_ = data->pMessage;
  return VK_FALSE;
}

}  // namespace acuity::gpu::vulkan
