// What lets a C++ compiler read a kernel file as the body of a struct. The includer defines FN, UNROLL and
// ROLLED, and must not include gpu/kernel.h, which spells CONST for the host.
#pragma once

#include "gpu/prelude/arithmetic.h"

#define CONSTANT_FN FN
#define CONST static constexpr

// GLSL's globals become members.
#define KERNEL(ParametersType, SharedType, threads) \
  using KernelParameters = ParametersType;          \
  using KernelShared = SharedType;                  \
  const KernelParameters& p;                        \
  KernelShared& sh;                                 \
  CONST i32 kThreads = threads;                     \
  static_assert(kThreads % 32 == 0 && kThreads <= ::acuity::gpu::kMostThreads);

// Declares the loads and stores of every type, given ACCESSORS(name, Stored, Value).
#define SCALAR_ACCESSORS   \
  ACCESSORS(u8, u8, u32)   \
  ACCESSORS(u16, u16, u32) \
  ACCESSORS(i16, i16, i32) \
  ACCESSORS(u32, u32, u32) \
  ACCESSORS(i32, i32, i32) \
  ACCESSORS(f32, f32, f32) \
  ACCESSORS(u64, u64, u64)

namespace acuity::gpu {

using Address = u64;

struct NoShared {};

inline constexpr i32 kMostThreads = 256;

}  // namespace acuity::gpu
