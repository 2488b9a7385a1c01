#include "model/model_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "acuity/error.h"

namespace acuity::model {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void cannot_read(const std::string& name, int error) {
  throw Error(ErrorKind::model,
              fmt::format("cannot read the model '{}': {}", name, std::generic_category().message(error)));
}

}  // namespace

void check_model_size(std::uintmax_t bytes, std::string_view label) {
  if (bytes > kMaxModelBytes) {
    throw Error(ErrorKind::model, fmt::format("model '{}': it is larger than the limit of {} MiB", label,
                                              kMaxModelBytes >> 20));
  }
}

std::string read_model_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(name.c_str(), "rb"));
  if (!file) cannot_read(name, errno);

  std::string text;
  std::error_code size_unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(path, size_unknown); !size_unknown) {
    check_model_size(size, name);
    text.reserve(size);
  }

  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) cannot_read(name, errno);
    check_model_size(text.size() + count, name);
    text.append(block.data(), count);
  }
  return text;
}

}  // namespace acuity::model
