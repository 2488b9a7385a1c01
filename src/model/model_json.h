// Reads libvmaf's JSON model format, and the LIBSVM text in it.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "acuity/error.h"
#include "acuity/model.h"
#include "model/predictor.h"

namespace acuity::model {

struct ParsedModel {
  std::vector<ModelInput> inputs;
  Predictor main;
  std::vector<Predictor> members;  // empty unless the file is a collection
  std::optional<ConversionTarget> target;
};

// `dimensions` is 1..kMaxInputs. Throws ErrorKind::model.
[[nodiscard]] Svr parse_libsvm(std::string_view text, std::size_t dimensions);

// Applies the settings' clip and transform flags. Throws ErrorKind::model.
[[nodiscard]] ParsedModel parse_model_json(std::string_view text, const ModelSettings& settings);

// The message gives the cause only: Model::from_json puts the model's label in front.
template <typename... Args>
[[noreturn]] void malformed(fmt::format_string<Args...> cause, Args&&... args) {
  throw Error(ErrorKind::model, fmt::format(cause, std::forward<Args>(args)...));
}

// Text from a file, made fit for a message: short, and free of bytes that a terminal would act on.
inline std::string excerpt(std::string_view text, std::size_t max_length = 60) {
  std::string result;
  for (const char c : text.substr(0, max_length)) result += c >= ' ' && c <= '~' ? c : '?';
  if (text.size() > max_length) result += "...";
  return result;
}

}  // namespace acuity::model
