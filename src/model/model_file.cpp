#include "model/model_file.h"

#include <fmt/core.h>

#include <array>
#include <system_error>

#include "acuity/error.h"
#include "core/os/file.h"

namespace acuity::model {

void check_model_size(std::uintmax_t bytes, std::string_view label) {
  if (bytes > kMaxModelBytes) {
    throw Error(ErrorKind::model, fmt::format("model '{}': it is larger than the limit of {} MiB", label,
                                              kMaxModelBytes >> 20));
  }
}

std::string read_model_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  try {
    const os::File file(path, os::File::Access::read);
    const std::int64_t size = file.status().size;
    check_model_size(size, name);
    std::string text;
    text.reserve(size);
    std::array<char, 16384> block{};
    const std::span<std::byte> part = std::as_writable_bytes(std::span(block));
    for (std::optional<std::size_t> count; (count = file.read({&part, 1}, std::nullopt)) != 0;) {
      check_model_size(text.size() + count.value_or(0), name);
      text.append(block.data(), count.value_or(0));
    }
    return text;
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::model,
                fmt::format("cannot read the model '{}': {}", name, error.code().message()));
  }
}

}  // namespace acuity::model
