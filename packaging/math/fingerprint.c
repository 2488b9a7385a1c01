// Prints a hash of each function's results for a million arguments. Linked with libacuity_math.a for any
// system, it must print what it does with Debian 12's C library.
#include <stdio.h>

#include "prelude.h"

static uint64_t state;

static uint64_t next_bits(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 32;
}

// Mostly of the sizes that metrics have, 2^-12 to 2^12, a quarter of them negative. One in 16 is any double.
static double next_argument(void) {
  const uint64_t kind = next_bits();
  const uint64_t bits = next_bits();
  if (kind % 16 == 0) return double_of(bits);
  const double size = double_of(bits >> 12 | (1011 + (kind >> 8) % 24) << 52);
  return (kind >> 4) % 4 == 0 ? -size : size;
}

#define PRINT(call)                                                                        \
  do {                                                                                     \
    uint64_t hash = state = 1;                                                             \
    for (int i = 0; i < 1000000; ++i) {                                                    \
      const double x = next_argument(), y = next_argument(), z = next_argument();          \
      const double result = call;                                                          \
      hash = (hash ^ hash >> 29) * 1099511628211U + (isnan(result) ? 0 : bits_of(result)); \
    }                                                                                      \
    printf("%s %08x%08x\n", #call, (unsigned)(hash >> 32), (unsigned)hash);                \
  } while (0)

int main(void) {
  PRINT(cbrt(x));
  PRINT(cos(x));
  PRINT(exp(x));
  PRINT(expm1(x));
  PRINT(hypot(x, y));
  PRINT(log(x));
  PRINT(log10(x));
  PRINT(log2(x));
  PRINT(logf(x));
  PRINT(pow(x, y));
  PRINT(powf(x, y));
  PRINT(sin(x));
  PRINT(tanh(x));
  // These have one right result, which a C library may still miss.
  PRINT(ceil(x));
  PRINT(floor(x));
  PRINT(fmaf(x, y, z));
  PRINT(ldexp(x, (int)(bits_of(y) % 2400) - 1200));
  PRINT(ldexpf(x, (int)(bits_of(y) % 400) - 200));
  PRINT(fabs(x) < 1e18 ? llround(x) : 0);
  PRINT(fabs(x) < 1e18 ? llrintf(x) : 0);
  PRINT(fabs(x) < 1e9 ? lround(x) : 0);
  PRINT(nearbyint(x));
  PRINT(nearbyintf(x));
  PRINT(round(x));
  PRINT(sqrtf(x));
}
