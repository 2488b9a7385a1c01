#include "support/emulated/primitives.h"

namespace acuity::test::emulated {

#include "kernels/bodies.h"

std::span<const HostKernel> all_kernels() {
#define ACUITY_ENTRY(Body) host_kernel<Body>(#Body),
  static const HostKernel kernels[] = {ACUITY_KERNELS(ACUITY_ENTRY)};
  return kernels;
}

}  // namespace acuity::test::emulated
