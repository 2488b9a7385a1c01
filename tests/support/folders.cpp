#include "support/folders.h"

namespace acuity::test {

std::string checkout_folder() { return ACUITY_CHECKOUT; }

std::string shared_folder() { return ACUITY_CHECKOUT "/../shared"; }

std::string program_folder() { return ACUITY_PROGRAMS; }

}  // namespace acuity::test
