#include "core/aligned_array.h"

#include "core/os/machine.h"

namespace acuity {

void prefer_huge_pages(void* block, std::size_t bytes) { os::prefer_huge_pages(block, bytes); }

}  // namespace acuity
