#include "gpu/cuda/api.h"

#include <fmt/core.h>

#include "acuity/error.h"
#include "core/os/module.h"

namespace acuity::gpu::cuda {
namespace {

void check_with(const Api& driver, CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* reason = nullptr;
  driver.cuGetErrorString(result, &reason);
  throw Error(ErrorKind::device,
              fmt::format("CUDA could not {}: {} (error {})", action, reason != nullptr ? reason : "unknown",
                          static_cast<int>(result)));
}

template <class Pointer>
void resolve(const os::Module& library, const char* name, Pointer& function) {
  function = library.find<Pointer>(name);
  if (function == nullptr) {
    throw Error(ErrorKind::device, fmt::format("the NVIDIA driver is too old: it lacks {}", name));
  }
}

Api load_api() {
  const os::Module library(os::kCudaLibrary);
  if (!library)
    throw Error(ErrorKind::device, fmt::format("the NVIDIA driver ({}) is not installed", os::kCudaLibrary));
  Api driver;
  // cuda.h renames functions to their versioned symbols, so the name is expanded before it is quoted.
#define ACUITY_QUOTE(symbol) #symbol
#define ACUITY_RESOLVE(name) resolve(library, ACUITY_QUOTE(name), driver.name);
  ACUITY_CUDA_FUNCTIONS(ACUITY_RESOLVE)
  check_with(driver, driver.cuInit(0), "start");
  return driver;
}

}  // namespace

const Api& api() {
  static const Api driver = load_api();
  return driver;
}

void check(CUresult result, const char* action) { check_with(api(), result, action); }

Context::Context(int device_index) : retained_(true) {
  check(api().cuDeviceGet(&device_, device_index), "find the device");
  check(api().cuDevicePrimaryCtxRetain(&handle_, device_), "open the device");
}

Context::Context(CUcontext borrowed) : handle_(borrowed) {
  check(api().cuCtxPushCurrent(handle_), "use the caller's context");
  const CUresult result = api().cuCtxGetDevice(&device_);
  api().cuCtxPopCurrent(&borrowed);
  check(result, "find the device of the caller's context");
}

Context::~Context() {
  {
    const Current current(*this);
    for (const auto& [kernel, function] : functions_) {
      if (function.module != nullptr) api().cuModuleUnload(function.module);
    }
  }
  if (retained_) api().cuDevicePrimaryCtxRelease(device_);
}

Function Context::function(const Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  Function& function = functions_[&kernel];
  if (function.module == nullptr)
    check(api().cuModuleLoadData(&function.module, kernel.cuda_image), "load a kernel");
  if (function.threads == 0) {
    check(api().cuModuleGetFunction(&function.handle, function.module, kernel.name), "find a kernel");
    check(
        api().cuFuncGetAttribute(&function.threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function.handle),
        "read a kernel's group size");
  }
  return function;
}

}  // namespace acuity::gpu::cuda
