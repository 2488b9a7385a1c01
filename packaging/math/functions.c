// The C library's names for the functions that come in two variants.

// They may be called before any constructor has run.
static int can_fuse(void) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2");
}

#define CHOOSE(type, name, parameters, arguments)        \
  type plain_##name parameters, fused_##name parameters; \
  type name parameters { return (can_fuse() ? fused_##name : plain_##name)arguments; }

CHOOSE(double, cos, (double x), (x))
CHOOSE(double, exp, (double x), (x))
CHOOSE(double, expm1, (double x), (x))
CHOOSE(double, log, (double x), (x))
CHOOSE(double, log2, (double x), (x))
CHOOSE(double, pow, (double x, double y), (x, y))
CHOOSE(double, sin, (double x), (x))
CHOOSE(double, tanh, (double x), (x))
CHOOSE(float, logf, (float x), (x))
CHOOSE(float, powf, (float x, float y), (x, y))

#ifdef _WIN32
// mingw-w64's rounds more than once. The product is exact in binary64, and a sum that is rounded to odd there
// rounds to binary32 as the exact one does.
float fmaf(float a, float b, float c) {
  const double product = (double)a * b;
  const double sum = product + c;
  const double share = sum - product;
  const double error = (product - (sum - share)) + (c - share);
  if (!isfinite(sum) || error == 0) return (float)sum;
  return (float)double_of((bits_of(sum) - ((error < 0) != (sum < 0))) | 1);
}
#endif
