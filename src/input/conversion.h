// Sources that change another source's pictures, in the buffers that they are loaded into.
#pragma once

#include "input/source.h"

namespace acuity {

// Shifts each sample left to a depth of `bits`, which must exceed the source's.
[[nodiscard]] std::unique_ptr<Source> deepen(std::unique_ptr<Source> source, int bits);

// Makes a grey source 4:2:0, with chroma at the middle of the range.
[[nodiscard]] std::unique_ptr<Source> add_neutral_chroma(std::unique_ptr<Source> source);

}  // namespace acuity
