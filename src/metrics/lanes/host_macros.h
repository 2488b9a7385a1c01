// What host code needs to include a formula that is written in the kernel language.
#pragma once

#include "gpu/kernel.h"

#define IN(T) const T&
#define INOUT(T) T&
#define EXACT   // all C++ is built without contraction
#define UNROLL  // host compilers unroll short loops unasked
#define ROLLED
