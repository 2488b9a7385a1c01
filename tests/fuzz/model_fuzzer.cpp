// Any text must either give a model that predicts, or be refused with a short, printable message.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "acuity/error.h"
#include "acuity/model.h"

namespace {

std::optional<acuity::Model> load(std::string_view json) {
  try {
    return acuity::Model::from_json(json, "fuzz", {.enable_transform = true});
  } catch (const acuity::Error& error) {
    const std::string_view message = error.what();
    const bool printable =
        std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; });
    if (error.kind() != acuity::ErrorKind::model || !printable || message.size() > 400) std::abort();
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<acuity::Model> model = load({reinterpret_cast<const char*>(data), size});
  if (!model) return 0;

  std::vector<double> scores(model->outputs().size());
  for (const double value : {0.0, 0.9, -1e300, std::numeric_limits<double>::quiet_NaN()}) {
    model->predict(std::vector<double>(model->inputs().size(), value), scores);
  }
  return 0;
}
