// The kernel primitives as plain C++. docs/kernels.md describes them.
#pragma once

#include <cmath>

#define FN
#define UNROLL
#define ROLLED

#include "gpu/prelude/body.h"
#include "support/emulated/kernels.h"

#define ACCESSORS(name, Stored, Value)                                                      \
  static Value load_##name(Address base, i32 index) { return global<Stored>(base)[index]; } \
  static void store_##name(Address base, i32 index, Value value) {                          \
    global<Stored>(base)[index] = Stored(value);                                            \
  }

namespace acuity::test::emulated {

using gpu::Address;
using gpu::NoShared;
using gpu::u32x2;
using gpu::u32x4;

struct Primitives : gpu::Arithmetic {
  template <class T>
  static T* global(Address address) {
    return reinterpret_cast<T*>(address);
  }

  SCALAR_ACCESSORS
  ACCESSORS(u32x2, u32x2, u32x2)
  ACCESSORS(u32x4, u32x4, u32x4)

  // Relaxed, so that they hide no missing barrier from ThreadSanitizer.
  static u32 shared_add(u32& word, u32 value) { return __atomic_fetch_add(&word, value, __ATOMIC_RELAXED); }
  static u32 shared_or(u32& word, u32 value) { return __atomic_fetch_or(&word, value, __ATOMIC_RELAXED); }
  // No other item runs between the load and the exchange.
  static u32 shared_min(u32& word, u32 value) {
    return __atomic_exchange_n(&word, min(value, __atomic_load_n(&word, __ATOMIC_RELAXED)), __ATOMIC_RELAXED);
  }
  static u32 shared_max(u32& word, u32 value) {
    return __atomic_exchange_n(&word, max(value, __atomic_load_n(&word, __ATOMIC_RELAXED)), __ATOMIC_RELAXED);
  }
  static void atomic_add_u32(Address base, i32 index, u32 value) {
    shared_add(global<u32>(base)[index], value);
  }
  static void atomic_max_u32(Address base, i32 index, u32 value) {
    shared_max(global<u32>(base)[index], value);
  }
  static void atomic_add_u64(Address base, i32 index, u64 value) {
    __atomic_fetch_add(global<u64>(base) + index, value, __ATOMIC_RELAXED);
  }

  static i32 local_id() { return own_item(); }
  static i32 group_x() { return own_group().x; }
  static i32 group_y() { return own_group().y; }
  static i32 group_z() { return own_group().z; }
  static void group_barrier() { wait_at_barrier(); }

  static i32 bit_length(u32 value) { return value == 0 ? 0 : 32 - __builtin_clz(value); }
  static i32 count_bits(u32 value) { return __builtin_popcount(value); }
  static f32 rough_reciprocal(f32 value) { return roughen(1 / value); }
  static f32 rough_root(f32 value) { return roughen(std::sqrt(value)); }
  static f32 rough_multiply_add(f32 a, f32 b, f32 c) { return a * b + c; }

#include "gpu/prelude/common.k"
#include "gpu/prelude/group_sum.h"

 private:
  // As far off as a device's may be.
  static f32 roughen(f32 value) {
    return std::isnormal(value) ? f32_from_bits(f32_bits(value) + (own_group().schedule.backwards ? 2 : -2))
                                : value;
  }
  static u32 subgroup_size() { return own_group().schedule.subgroup_size; }
  static u32 group_size() { return own_group().threads; }
  static u64* subgroup_sums() { return own_group().subgroup_sums; }
};

template <class Body>
HostKernel host_kernel(const char* name) {
  using Parameters = typename Body::KernelParameters;
  using Shared = typename Body::KernelShared;
  return {name, Body::kThreads, sizeof(Shared), [](const void* parameters, void* shared) {
            Body{{}, *static_cast<const Parameters*>(parameters), *static_cast<Shared*>(shared)}.run();
          }};
}

}  // namespace acuity::test::emulated
