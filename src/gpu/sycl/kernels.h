// The kernels that are compiled into the SYCL module.
#pragma once

#include <cstddef>
#include <sycl/sycl.hpp>

// A namespace named sycl would hide the library's.
namespace acuity::gpu::dpcpp {

// SYCL's ranges run from the slowest axis to the fastest: z, y, x.
using Launcher = void (*)(sycl::handler& handler, sycl::range<3> groups, const std::byte* parameters);

// Null for an unknown name.
[[nodiscard]] Launcher find_kernel(const char* name);

}  // namespace acuity::gpu::dpcpp
