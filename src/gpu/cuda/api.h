// The CUDA driver, loaded at run time, and one device's context.
#pragma once

#include <cuda.h>

#include <map>
#include <mutex>

#include "gpu/device.h"

namespace acuity::gpu::cuda {

// clang-format off
#define ACUITY_CUDA_FUNCTIONS(X) \
  X(cuInit) X(cuGetErrorString) X(cuDriverGetVersion) \
  X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) \
  X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxPushCurrent) X(cuCtxPopCurrent) \
  X(cuCtxGetDevice) X(cuCtxGetLimit) X(cuCtxSetLimit) X(cuLaunchKernel) \
  X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemcpyAsync) X(cuMemGetInfo) \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncGetAttribute) \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamWaitEvent) \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) \
  X(cuGraphCreate) X(cuGraphDestroy) X(cuGraphAddKernelNode) X(cuGraphAddMemsetNode) X(cuGraphAddMemcpyNode) \
  X(cuGraphInstantiateWithFlags) X(cuGraphExecDestroy) X(cuGraphLaunch)
// clang-format on

struct Api {
#define ACUITY_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  ACUITY_CUDA_FUNCTIONS(ACUITY_DECLARE)
#undef ACUITY_DECLARE
};

// Loads and starts the driver on first use.
const Api& api();

// Throws unless the call succeeded. `action` completes "CUDA could not ...".
void check(CUresult result, const char* action);

struct Function {
  CUmodule module = nullptr;
  CUfunction handle = nullptr;
  int threads = 0;
};

// A device's primary context or the caller's own, with the kernels in use on it.
class Context {
 public:
  explicit Context(int device_index);
  explicit Context(CUcontext borrowed);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] CUcontext handle() const { return handle_; }
  [[nodiscard]] CUdevice device() const { return device_; }
  // Needs the context to be current.
  Function function(const Kernel& kernel);

 private:
  CUdevice device_ = 0;
  CUcontext handle_ = nullptr;
  bool retained_ = false;
  std::mutex mutex_;  // for the functions
  std::map<const Kernel*, Function> functions_;
};

// Makes a context current for a scope, and then restores the caller's. If that fails, so does the next call.
class Current {
 public:
  explicit Current(const Context& context)
      : pushed_(api().cuCtxPushCurrent(context.handle()) == CUDA_SUCCESS) {}
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUcontext popped = nullptr;
    if (pushed_) api().cuCtxPopCurrent(&popped);
  }

 private:
  bool pushed_;
};

}  // namespace acuity::gpu::cuda
