// The kernels that are compiled into the HIP module.
#pragma once

namespace acuity::gpu::hip {

struct Function {
  void* entry = nullptr;  // null for an unknown name
  unsigned threads = 0;
};

[[nodiscard]] Function find_kernel(const char* name);

}  // namespace acuity::gpu::hip
