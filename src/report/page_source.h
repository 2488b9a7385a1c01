// The files of page/, joined by the build.
#pragma once

#include <string_view>

namespace acuity::report {

struct PageSource {
  std::string_view html;  // with the marks @STYLE@, @SCRIPT_SUM@, @DATA@ and @SCRIPT@
  std::string_view style;
  std::string_view script;
};

[[nodiscard]] PageSource page_source();

}  // namespace acuity::report
