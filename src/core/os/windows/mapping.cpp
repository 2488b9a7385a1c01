#include "core/os/mapping.h"

namespace acuity::os {

// A view's missing page is a structured exception, which g++ cannot catch.
void allow_mappings() {}

bool visit_mapped(const File& /*file*/, std::int64_t /*offset*/, std::size_t /*count*/,
                  const std::function<void(const std::byte*)>& /*visit*/) {
  return false;
}

}  // namespace acuity::os
