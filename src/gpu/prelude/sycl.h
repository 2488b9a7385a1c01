// The kernel primitives for SYCL. docs/kernels.md describes them.
#pragma once

#include <sycl/sycl.hpp>

#define FN __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#include "gpu/prelude/body.h"

#define ACCESSORS(name, Stored, Value)                                                         \
  FN static Value load_##name(Address base, i32 index) { return global<Stored>(base)[index]; } \
  FN static void store_##name(Address base, i32 index, Value value) {                          \
    global<Stored>(base)[index] = Stored(value);                                               \
  }

namespace acuity::gpu {

struct Primitives : Arithmetic {
  sycl::nd_item<3> work_item;

  template <class T>
  using GlobalAtomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                        sycl::access::address_space::global_space>;
  using SharedAtomic = sycl::atomic_ref<u32, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                        sycl::access::address_space::local_space>;

  // Memory of a known address space is reached with faster instructions.
  template <class T>
  FN static T* global(Address address) {
    return reinterpret_cast<typename sycl::decorated_global_ptr<T>::pointer>(address);
  }

  SCALAR_ACCESSORS
  ACCESSORS(u32x2, u32x2, u32x2)
  ACCESSORS(u32x4, u32x4, u32x4)

  FN static void atomic_add_u32(Address base, i32 index, u32 value) {
    GlobalAtomic<u32>(global<u32>(base)[index]).fetch_add(value);
  }
  FN static void atomic_max_u32(Address base, i32 index, u32 value) {
    GlobalAtomic<u32>(global<u32>(base)[index]).fetch_max(value);
  }
  FN static void atomic_add_u64(Address base, i32 index, u64 value) {
    GlobalAtomic<u64>(global<u64>(base)[index]).fetch_add(value);
  }
  FN static u32 shared_add(u32& word, u32 value) { return SharedAtomic(word).fetch_add(value); }
  FN static u32 shared_min(u32& word, u32 value) { return SharedAtomic(word).fetch_min(value); }
  FN static u32 shared_max(u32& word, u32 value) { return SharedAtomic(word).fetch_max(value); }
  FN static u32 shared_or(u32& word, u32 value) { return SharedAtomic(word).fetch_or(value); }

  FN i32 local_id() const { return i32(work_item.get_local_id(2)); }
  FN i32 group_x() const { return i32(work_item.get_group(2)); }
  FN i32 group_y() const { return i32(work_item.get_group(1)); }
  FN i32 group_z() const { return i32(work_item.get_group(0)); }
  FN void group_barrier() const { sycl::group_barrier(work_item.get_group()); }

  // The device's compiler chooses a subgroup size for each kernel, and the reduction to suit it.
  FN void group_sum_into(Address base, i32 index, u64 value) const {
    const u64 sum = sycl::reduce_over_group(work_item.get_group(), value, sycl::plus<u64>());
    if (local_id() == 0 && sum != 0) atomic_add_u64(base, index, sum);
    group_barrier();
  }

  FN static i32 bit_length(u32 value) { return 32 - i32(sycl::clz(value)); }
  FN static i32 count_bits(u32 value) { return i32(sycl::popcount(value)); }
  // SYCL holds these two to 3 ulp; their native forms have no bound.
  FN static f32 rough_reciprocal(f32 value) { return 1.0F / value; }
  FN static f32 rough_root(f32 value) { return sycl::sqrt(value); }
  FN static f32 rough_multiply_add(f32 a, f32 b, f32 c) { return sycl::fma(a, b, c); }

#include "gpu/prelude/common.k"
};

}  // namespace acuity::gpu
