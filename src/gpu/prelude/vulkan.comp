#version 460
// Compiles the kernel file kernel.k as a Vulkan compute shader. docs/kernels.md describes the primitives.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#define u32 uint
#define i32 int
#define u64 uint64_t
#define i64 int64_t
#define f32 float
#define u32x2 uvec2
#define u32x4 uvec4
#define Address uint64_t

#define FN
#define CONSTANT_FN
#define CONST const
#define IN(T) in T
#define OUT(T) out T
#define INOUT(T) inout T
#define UNROLL [[unroll]]
#define ROLLED [[dont_unroll]]
#define EXACT precise

struct NoShared {
  u32 unused;
};

// clang-format off
#define KERNEL(Parameters, Shared, threads) \
  layout(local_size_x = threads) in; \
  layout(push_constant, std430) uniform PushConstants { Parameters p; }; \
  shared Shared sh; \
  const i32 kThreads = threads;

#define ACCESSORS(name, Stored, Value, bytes) \
  layout(buffer_reference, std430, buffer_reference_align = bytes) restrict readonly buffer In_##name { Stored v[]; }; \
  layout(buffer_reference, std430, buffer_reference_align = bytes) restrict writeonly buffer Out_##name { Stored v[]; }; \
  Value load_##name(Address base, i32 index) { return Value(In_##name(base).v[index]); } \
  void store_##name(Address base, i32 index, Value value) { Out_##name(base).v[index] = Stored(value); }

ACCESSORS(u8, uint8_t, u32, 1)
ACCESSORS(u16, uint16_t, u32, 2)
ACCESSORS(i16, int16_t, i32, 2)
ACCESSORS(u32, u32, u32, 4)
ACCESSORS(i32, i32, i32, 4)
ACCESSORS(f32, f32, f32, 4)
ACCESSORS(u64, u64, u64, 8)
ACCESSORS(u32x2, u32x2, u32x2, 8)
ACCESSORS(u32x4, u32x4, u32x4, 16)

layout(buffer_reference, std430, buffer_reference_align = 4) buffer AtomicU32 { u32 v[]; };
// clang-format on

void atomic_add_u32(Address base, i32 index, u32 value) { atomicAdd(AtomicU32(base).v[index], value); }
void atomic_max_u32(Address base, i32 index, u32 value) { atomicMax(AtomicU32(base).v[index], value); }
// In two halves, since FFmpeg's devices lack 64-bit atomics. The word is whole once the launch has ended.
void atomic_add_u64(Address base, i32 index, u64 value) {
  u32 before = atomicAdd(AtomicU32(base).v[2 * index], u32(value));
  u32 high = u32(value >> 32) + (before + u32(value) < before ? 1u : 0u);
  if (high != 0u) atomicAdd(AtomicU32(base).v[2 * index + 1], high);
}
#define shared_add atomicAdd
#define shared_min atomicMin
#define shared_max atomicMax
#define shared_or atomicOr

i32 local_id() { return i32(gl_LocalInvocationID.x); }
i32 group_x() { return i32(gl_WorkGroupID.x); }
i32 group_y() { return i32(gl_WorkGroupID.y); }
i32 group_z() { return i32(gl_WorkGroupID.z); }

// The ordering of shared memory is spelt out, and not left to a driver's reading of barrier().
void group_barrier() {
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

// Enough for 512 work items in subgroups of 4.
shared u64 subgroup_sums[128];

// Work item k keeps the group's k-th sum until the kernel ends. An addition waits for its carry, and this way
// the group waits once, for all of them.
u32 group_sums = 0u;
Address kept_address;
u64 kept_sum = u64(0);

void add_kept_sum() {
  if (kept_sum != u64(0)) atomic_add_u64(kept_address, 0, kept_sum);
  kept_sum = u64(0);
}

void group_sum_into(Address base, i32 index, u64 value) {
  // They lack 64-bit subgroup sums too. Parts of 24 bits leave room for 256 lanes.
  uvec3 parts = subgroupAdd(uvec3(u32(value) & 0xffffffu, u32(value >> 24) & 0xffffffu, u32(value >> 48)));
  if (subgroupElect()) subgroup_sums[gl_SubgroupID] = u64(parts.x) + (u64(parts.y) << 24) + (u64(parts.z) << 48);
  group_barrier();
  if (u32(local_id()) == group_sums++ % 32u) {
    add_kept_sum();
    kept_address = base + u64(8 * index);
    for (u32 i = 0u; i < gl_NumSubgroups; ++i) kept_sum += subgroup_sums[i];
  }
  group_barrier();
}

u64 mul_wide(u32 a, u32 b) { return u64(a) * u64(b); }
i64 mul_wide_signed(i32 a, i32 b) { return i64(a) * i64(b); }
i32 bit_length(u32 value) { return findMSB(value) + 1; }
i32 count_bits(u32 value) { return bitCount(value); }
#define f32_bits floatBitsToUint
#define f32_from_bits uintBitsToFloat
f32 rough_reciprocal(f32 value) { return 1.0f / value; }
f32 rough_root(f32 value) { return sqrt(value); }
f32 rough_multiply_add(f32 a, f32 b, f32 c) { return fma(a, b, c); }

#include "gpu/prelude/common.k"
#include "kernel.k"

void main() {
  run();
  add_kept_sum();
}
