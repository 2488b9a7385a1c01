// Compiles the kernel file kernel.k for CUDA.
#include "gpu/prelude/cuda_hip.h"

namespace acuity::gpu {

struct Body : Primitives {
#include "kernel.k"
};

// The host reads the group size from the launch bound, and finds the function by this macro's value.
extern "C" __global__ void __launch_bounds__(Body::kThreads)
    KERNEL_NAME(const GRID_CONSTANT Body::KernelParameters parameters) {
  __shared__ Body::KernelShared shared;
  Body{{}, parameters, shared}.run();
}

}  // namespace acuity::gpu
