// A compiled kernel, and what host code needs to include a kernel's parameter header.
#pragma once

#include "core/numbers.h"

// Parameter headers are also GLSL, which spells these differently.
#define CONST inline constexpr
#define FN inline
#define CONSTANT_FN constexpr

namespace acuity {

// Of device memory.
using Address = u64;

namespace gpu {

// The code for each back end; null where that back end is left out of the build.
struct Kernel {
  const char* name;
  const u32* spirv;
  const u32* spirv_end;
  const void* cuda_image;
};

}  // namespace gpu
}  // namespace acuity
