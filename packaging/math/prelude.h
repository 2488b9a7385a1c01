// What glibc's mathematical functions need of its private headers. Nothing here keeps errno or the exception
// flags, which Acuity does not read.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#define LITTLE_ENDI 1
#define LOW_HALF 0
#define HIGH_HALF 1
#define HIGH_ORDER_BIT_IS_SET_FOR_SNAN 0
#define FIX_INT_FP_CONVERT_ZERO 0
#define WANT_ERRNO 0
#define USE_FMAX_BUILTIN 0
#define USE_FMIN_BUILTIN 0

#define attribute_hidden
#define hidden_def(...)
#define strong_alias(...)
#define libm_alias_double(...)
#define libm_alias_finite(...)
#define SET_RESTORE_ROUND_53BIT(mode)
#define __set_errno(code) (void)0
#define math_check_force_underflow(x) (void)0
#define math_check_force_underflow_nonneg(x) (void)0
#define math_force_eval(x) (void)0
#define math_narrow_eval(x) (x)
#define math_opt_barrier(x) (x)
#ifdef _WIN32
#define __always_inline inline __attribute__((always_inline))
#define __glibc_likely(condition) __builtin_expect(condition, 1)
#define __glibc_unlikely(condition) __builtin_expect(condition, 0)
// cbrt relies on the order of glibc's classes.
#undef FP_ZERO
#undef fpclassify
#undef isfinite
#undef isinf
#define FP_ZERO 2
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define fpclassify(x) __builtin_fpclassify(0, 1, 4, 3, FP_ZERO, x)
#endif
#ifndef issignaling
#define issignaling(x) 0
#endif

static inline uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double double_of(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#define EXTRACT_WORDS64(bits, x) ((bits) = bits_of(x))
#define INSERT_WORDS64(x, bits) ((x) = double_of(bits))
#define GET_HIGH_WORD(word, x) ((word) = bits_of(x) >> 32)
#define GET_LOW_WORD(word, x) ((word) = (uint32_t)bits_of(x))
#define EXTRACT_WORDS(high, low, x) (GET_HIGH_WORD(high, x), GET_LOW_WORD(low, x))
#define SET_HIGH_WORD(x, word) ((x) = double_of((uint64_t)(word) << 32 | (uint32_t)bits_of(x)))

int __branred(double x, double* high, double* low);
double __expm1(double x);
