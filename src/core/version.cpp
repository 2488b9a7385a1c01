#include "acuity/version.h"

namespace acuity {

std::string_view version() { return ACUITY_VERSION; }

}  // namespace acuity
