// Reads a part of a regular file where the system holds it, without a copy.
#pragma once

#include <functional>

#include "core/os/file.h"

namespace acuity::os {

// Lets visit_mapped() work from now on. It takes over SIGBUS, by which the system reports a page that it
// cannot give, so only a program may call it.
void allow_mappings();

// Calls `visit` with the bytes, which only this thread may read. False if they could not be mapped, or were
// not all there: then `visit` may have seen zeros, and File::read() will tell the cause. Always false on
// Windows.
[[nodiscard]] bool visit_mapped(const File& file, std::int64_t offset, std::size_t count,
                                const std::function<void(const std::byte*)>& visit);

}  // namespace acuity::os
