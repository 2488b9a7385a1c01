// Compiles all kernels for HIP, on AMD's platform or NVIDIA's.
#include <hip/hip_runtime.h>

#include <cstring>

#include "gpu/hip/kernels.h"
#include "gpu/prelude/cuda_hip.h"

namespace acuity::gpu::hip {

#include "kernels/bodies.h"

template <class Body>
__global__ void __launch_bounds__(Body::kThreads)
    run_kernel(const GRID_CONSTANT typename Body::KernelParameters parameters) {
  __shared__ typename Body::KernelShared shared;
  Body{{}, parameters, shared}.run();
}

Function find_kernel(const char* name) {
#define ACUITY_MATCH(Body) \
  if (std::strcmp(name, #Body) == 0) return {reinterpret_cast<void*>(&run_kernel<Body>), Body::kThreads};
  ACUITY_KERNELS(ACUITY_MATCH)
  return {};
}

}  // namespace acuity::gpu::hip
