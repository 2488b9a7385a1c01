// The kernel primitives for CUDA and HIP. docs/kernels.md describes them.
#pragma once

#define FN __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#include "gpu/prelude/body.h"

namespace acuity::gpu {

#ifdef __HIP_PLATFORM_AMD__

#define GRID_CONSTANT

struct Hardware : Arithmetic {
  // Memory of a known address space is reached with faster instructions.
  template <class T>
  FN static T* global(Address address) {
    return (T*)(__attribute__((address_space(1))) T*)address;
  }
  template <class T>
  FN static T load_unchanging(const T* source) {
    return *source;
  }
  FN static u32 subgroup_size() { return warpSize; }
  FN static u64 shuffle_down(u64 value, u32 distance) { return __shfl_down(value, distance); }
  FN static f32 rough_reciprocal(f32 value) { return __builtin_amdgcn_rcpf(value); }
  FN static f32 rough_root(f32 value) { return __builtin_amdgcn_sqrtf(value); }
};

#else

#define GRID_CONSTANT __grid_constant__

struct Hardware : Arithmetic {
  template <class T>
  FN static T* global(Address address) {
    return static_cast<T*>(__cvta_global_to_generic(address));
  }
  template <class T>
  FN static T load_unchanging(const T* source) {
    return __ldg(source);
  }
  FN static u32 subgroup_size() { return 32; }
  FN static u64 shuffle_down(u64 value, u32 distance) { return __shfl_down_sync(~0U, value, distance); }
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
};

#endif

#define ACCESSORS(name, Stored, Value)                                \
  FN static Value load_##name(Address base, i32 index) {              \
    return load_unchanging(global<Stored>(base) + index);             \
  }                                                                   \
  FN static void store_##name(Address base, i32 index, Value value) { \
    global<Stored>(base)[index] = Stored(value);                      \
  }

struct Primitives : Hardware {
  SCALAR_ACCESSORS
  FN static u32x2 load_u32x2(Address base, i32 index) {
    const uint2 words = load_unchanging(global<uint2>(base) + index);
    return {words.x, words.y};
  }
  FN static u32x4 load_u32x4(Address base, i32 index) {
    const uint4 words = load_unchanging(global<uint4>(base) + index);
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

  FN static i32 bit_length(u32 value) { return 32 - __clz(value); }
  FN static i32 count_bits(u32 value) { return __popc(value); }
  FN static f32 rough_multiply_add(f32 a, f32 b, f32 c) { return fmaf(a, b, c); }

#include "gpu/prelude/common.k"
#include "gpu/prelude/group_sum.h"

 private:
  FN static u32 group_size() { return blockDim.x; }
  FN static u64* subgroup_sums() {
    __shared__ u64 sums[kMostThreads / 32];
    return sums;
  }
};

}  // namespace acuity::gpu
