// Compiles the kernel file kernel.k for CUDA. docs/kernels.md describes the primitives.
#define FN __device__ __forceinline__
#define CONSTANT_FN FN
#define CONST static constexpr
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#include "gpu/prelude/arithmetic.h"

// GLSL's globals become members.
#define KERNEL(ParametersType, SharedType, threads) \
  using KernelParameters = ParametersType;          \
  using KernelShared = SharedType;                  \
  const KernelParameters& p;                        \
  KernelShared& sh;                                 \
  CONST i32 kThreads = threads;

#define ACCESSORS(name, Stored, Value)                                                                 \
  FN static Value load_##name(Address base, i32 index) { return __ldg(global<Stored>(base) + index); } \
  FN static void store_##name(Address base, i32 index, Value value) {                                  \
    global<Stored>(base)[index] = Stored(value);                                                       \
  }

namespace acuity::gpu {

using Address = u64;

struct NoShared {};

struct Primitives : Arithmetic {
  template <class T>
  FN static T* global(Address address) {
    return static_cast<T*>(__cvta_global_to_generic(address));
  }

  ACCESSORS(u8, u8, u32)
  ACCESSORS(u16, u16, u32)
  ACCESSORS(i16, i16, i32)
  ACCESSORS(u32, u32, u32)
  ACCESSORS(i32, i32, i32)
  ACCESSORS(f32, f32, f32)
  ACCESSORS(u64, u64, u64)
  FN static u32x2 load_u32x2(Address base, i32 index) {
    const uint2 words = __ldg(global<uint2>(base) + index);
    return {words.x, words.y};
  }
  FN static u32x4 load_u32x4(Address base, i32 index) {
    const uint4 words = __ldg(global<uint4>(base) + index);
    return {words.x, words.y, words.z, words.w};
  }
  FN static void store_u32x2(Address base, i32 index, u32x2 value) { global<u32x2>(base)[index] = value; }
  FN static void store_u32x4(Address base, i32 index, u32x4 value) { global<u32x4>(base)[index] = value; }

  FN static void atomic_add_u32(Address base, i32 index, u32 value) {
    atomicAdd(global<u32>(base) + index, value);
  }
  FN static void atomic_max_u32(Address base, i32 index, u32 value) {
    atomicMax(global<u32>(base) + index, value);
  }
  FN static void atomic_add_u64(Address base, i32 index, u64 value) {
    atomicAdd(global<unsigned long long>(base) + index, value);
  }
  FN static u32 shared_add(u32& word, u32 value) { return atomicAdd(&word, value); }
  FN static u32 shared_min(u32& word, u32 value) { return atomicMin(&word, value); }
  FN static u32 shared_max(u32& word, u32 value) { return atomicMax(&word, value); }
  FN static u32 shared_or(u32& word, u32 value) { return atomicOr(&word, value); }

  FN static i32 local_id() { return threadIdx.x; }
  FN static i32 group_x() { return blockIdx.x; }
  FN static i32 group_y() { return blockIdx.y; }
  FN static i32 group_z() { return blockIdx.z; }
  FN static void group_barrier() { __syncthreads(); }

  FN static void group_sum_into(Address base, i32 index, u64 value) {
    constexpr u32 kWarp = 32;
    __shared__ u64 warp_sums[512 / kWarp];
    UNROLL for (u32 distance = kWarp / 2; distance > 0; distance /= 2) value +=
        __shfl_down_sync(~0U, value, distance);
    if (threadIdx.x % kWarp == 0) warp_sums[threadIdx.x / kWarp] = value;
    group_barrier();
    if (threadIdx.x == 0) {
      ROLLED for (u32 i = 1; i < blockDim.x / kWarp; ++i) value += warp_sums[i];
      if (value != 0) atomic_add_u64(base, index, value);
    }
    group_barrier();
  }

  FN static i32 bit_length(u32 value) { return 32 - __clz(value); }
  FN static i32 count_bits(u32 value) { return __popc(value); }
  FN static f32 rough_reciprocal(f32 value) {
    f32 result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
  }
  FN static f32 rough_root(f32 value) {
    f32 result;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
  }
  FN static f32 rough_multiply_add(f32 a, f32 b, f32 c) { return fmaf(a, b, c); }
};

struct Body : Primitives {
#include "gpu/prelude/common.k"
#include "kernel.k"
};

// The host reads the group size from the launch bound, and finds the function by this macro's value.
extern "C" __global__ void __launch_bounds__(Body::kThreads)
    KERNEL_NAME(const __grid_constant__ Body::KernelParameters parameters) {
  __shared__ Body::KernelShared shared;
  Body{{}, parameters, shared}.run();
}

}  // namespace acuity::gpu
