// Compiles all kernels for SYCL.
#include "gpu/sycl/kernels.h"

#include <cstring>

#include "gpu/prelude/sycl.h"

namespace acuity::gpu::dpcpp {

#include "kernels/bodies.h"

template <class Body>
struct KernelCall {
  typename Body::KernelParameters parameters;
  sycl::local_accessor<typename Body::KernelShared, 1> shared;

  [[sycl::reqd_work_group_size(1, 1, Body::kThreads)]] void operator()(sycl::nd_item<3> item) const {
    Body{{{}, item}, parameters, shared[0]}.run();
  }
};

template <class Body>
void launch(sycl::handler& handler, sycl::range<3> groups, const std::byte* parameters) {
  KernelCall<Body> call{{}, {1, handler}};
  std::memcpy(&call.parameters, parameters, sizeof call.parameters);
  const sycl::range<3> group(1, 1, Body::kThreads);
  handler.parallel_for(sycl::nd_range<3>(groups * group, group), call);
}

Launcher find_kernel(const char* name) {
#define ACUITY_MATCH(Body) \
  if (std::strcmp(name, #Body) == 0) return launch<Body>;
  ACUITY_KERNELS(ACUITY_MATCH)
  return nullptr;
}

}  // namespace acuity::gpu::dpcpp
