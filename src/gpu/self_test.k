// Uses each kind of primitive that the metrics rely on. self_test.cpp works out the same on the host.
#include "gpu/self_test_parameters.h"

struct Shared {
  u32 words[kTestThreads];
  u32 total;
};
KERNEL(SelfTestParameters, Shared, kTestThreads)

FN f32 float_of(u32 word) { return f32_from_bits(kTestFloatBase | (word & kTestFloatMask)); }

FN void answer(i32 question, i32 item, u32 value) {
  store_u32(p.answers, question * kTestItems + item, value);
}

FN void run() {
  i32 item = ((group_z() * 2 + group_y()) * 2 + group_x()) * kThreads + local_id();
  u32x4 own = load_u32x4(p.words, item);

  sh.words[local_id()] = own.x;
  if (local_id() == 0) sh.total = 0u;
  group_barrier();
  shared_add(sh.total, own.y);
  group_barrier();
  answer(kSharedMemoryAnswer, item, sh.words[kThreads - 1 - local_id()] + sh.total);

  answer(kNarrowLoadAnswer, item,
         load_u8(p.words, item) + 3u * load_u16(p.words, item) + u32(load_i16(p.words, item)));

  u64 wide = mul_wide(own.x, own.y) + u64(mul_wide_signed(i32(own.z), i32(own.w)) >> (own.x & 31u));
  answer(kIntegerAnswer, item, u32(wide >> 16) + u32(bit_length(own.w >> (own.y & 31u)) + count_bits(own.z)));

  EXACT f32 unfused = float_of(own.x) * float_of(own.y) - float_of(own.z);
  answer(kUnfusedAnswer, item, f32_bits(unfused));
  answer(kQuotientAnswer, item, f32_bits(rounded_quotient(float_of(own.x), float_of(own.y))));
  answer(kRootAnswer, item, f32_bits(rounded_root(float_of(own.w))));

  group_sum_into(p.sum, 0, wide);
}
