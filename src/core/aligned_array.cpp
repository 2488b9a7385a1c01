#include "core/aligned_array.h"

#include <sys/mman.h>

namespace acuity {

void prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  // Only whole huge pages within the block, so that memory does not grow. Failure costs speed alone.
  if (std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace acuity
