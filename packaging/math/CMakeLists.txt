# libacuity_math.a: those of glibc 2.36's functions whose last bit is up to the C library. The portable packages link
# it before their own C library, and so have the bits of a build on Debian 12.
cmake_minimum_required(VERSION 3.22)
project(AcuityMath LANGUAGES C)
set(GLIBC "" CACHE PATH "glibc's source")
set(double ${GLIBC}/sysdeps/ieee754/dbl-64)
set(float ${GLIBC}/sysdeps/ieee754/flt-32)

# prelude.h stands in for all of glibc's private headers.
foreach(header endian fenv_private fix-int-fp-convert-zero libm-alias-double libm-alias-finite libm-alias-float
    math-barriers math-narrow-eval math-svid-compat math-underflow math-use-builtins math_private nan-high-order-bit)
  file(WRITE ${PROJECT_BINARY_DIR}/include/${header}.h "")
endforeach()
include_directories(${PROJECT_BINARY_DIR}/include ${double})
set(CMAKE_C_VISIBILITY_PRESET hidden)
# glibc's own flags, which decide where products and sums are fused.
set(CMAKE_C_FLAGS_RELEASE "-std=gnu11 -O2 -frounding-math -include ${PROJECT_SOURCE_DIR}/prelude.h")

# As in Debian's glibc, these come with and without fused multiply-add.
foreach(variant plain fused)
  add_library(${variant} OBJECT ${double}/e_exp.c ${double}/e_log.c ${double}/e_log2.c ${double}/e_pow.c
    ${double}/s_expm1.c ${double}/s_sin.c ${double}/s_tanh.c ${float}/e_logf.c ${float}/e_powf.c)
  foreach(name cos exp expm1 log log2 logf pow powf sin tanh)
    target_compile_definitions(${variant} PRIVATE __${name}=${variant}_${name})
  endforeach()
endforeach()
target_compile_options(fused PRIVATE -mfma -mavx2)

add_library(acuity_math STATIC functions.c $<TARGET_OBJECTS:plain> $<TARGET_OBJECTS:fused>
  ${double}/e_hypot.c ${double}/e_log10.c ${double}/s_cbrt.c
  ${double}/branred.c ${double}/e_exp_data.c ${double}/e_log2_data.c ${double}/e_log_data.c ${double}/e_pow_log_data.c
  ${double}/math_err.c ${double}/sincostab.c
  ${float}/e_exp2f_data.c ${float}/e_logf_data.c ${float}/e_powf_log2_data.c ${float}/math_errf.c)
target_compile_definitions(acuity_math PRIVATE __cbrt=cbrt __hypot=hypot __ieee754_log10=log10
  __frexp=frexp __ieee754_log=log __ldexp=ldexp)
install(TARGETS acuity_math)
