// A matcher for calls that must fail.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "acuity/error.h"

namespace acuity::test {

// EXPECT_THAT([] { ... }, is_refused(ErrorKind::input, "part of the message"))
inline auto is_refused(ErrorKind kind, const std::string& part) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::kind, kind),
                                               testing::Property(&Error::what, testing::HasSubstr(part))));
}

}  // namespace acuity::test
