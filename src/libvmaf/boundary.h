// Where C++ meets the C caller: what its handles are, and how exceptions become errno values and messages.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>

#include "acuity/model.h"
#include "libvmaf/libvmaf.h"

struct VmafFeatureDictionary {
  acuity::OptionValues values;
};

// The two handles of a collection each hold all of it, and report different outputs.
struct VmafModel {
  acuity::Model model;
};

struct VmafModelCollection {
  acuity::Model model;
};

namespace acuity::libvmaf {

// For a failure whose errno value does not follow from an ErrorKind.
class Failure : public std::runtime_error {
 public:
  Failure(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  // Positive, such as EBUSY.
  [[nodiscard]] int code() const noexcept { return code_; }

 private:
  int code_;
};

// Throws a Failure with EINVAL.
void require(bool holds, const char* rule);

template <class... Pointees>
void require_given(const Pointees*... pointers) {
  require(((pointers != nullptr) && ...), "an argument is NULL");
}

// Messages go by the context's log level, or without one by that of the latest vmaf_init().
void set_level_without_context(VmafLogLevel level) noexcept;
void say(const VmafContext* context, VmafLogLevel level, std::string_view text) noexcept;
// Says why `function` failed, and returns the negative errno value. Only inside a catch block.
[[nodiscard]] int report_exception(const VmafContext* context, std::string_view function) noexcept;

// Runs the body of the C function `function`, and returns its result. `context` may be null.
template <class Body>
[[nodiscard]] int guarded(std::string_view function, const VmafContext* context, const Body& body) noexcept {
  try {
    body();
    return 0;
  } catch (...) {
    return report_exception(context, function);
  }
}

}  // namespace acuity::libvmaf
