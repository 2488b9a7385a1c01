#include "input/source.h"

#include <fmt/core.h>

#include "acuity/error.h"
#include "input/planar_source.h"
#include "input/y4m.h"

namespace acuity {
namespace {

class RawSource final : public PlanarSource {
 public:
  RawSource(std::unique_ptr<InputFile> input, const Format& format)
      : PlanarSource(std::move(input), {.format = format}) {
    // One program may feed both pipes, a frame to each in turn. It writes nothing to the second, whose
    // kind is yet to be told, until this one has taken a whole frame.
    if (!info().deferrable) file().peek(0, static_cast<std::size_t>(layout().frame_bytes()));
  }

 private:
  std::optional<std::int64_t> find_pixels(std::int64_t offset) override {
    if (file().peek(offset, 1).empty()) return std::nullopt;
    return offset;
  }
};

}  // namespace

bool Source::skip() {
  const PictureLoader load = next();
  if (load) load({});
  return static_cast<bool>(load);
}

std::unique_ptr<Source> open_source(std::unique_ptr<InputFile> file, const std::optional<Format>& raw_format,
                                    const WarningSink& warn) {
  const std::string_view start = file->peek(0, kY4mSignature.size());
  if (start == kY4mSignature) {
    std::unique_ptr<Source> source = open_y4m(std::move(file), warn);
    const SourceInfo& info = source->info();
    if (raw_format && *raw_format != info.format) {
      warn(fmt::format("{} is Y4M, so it is read as {} and not as {}", info.name, to_string(info.format),
                       to_string(*raw_format)));
    }
    return source;
  }
  if (raw_format) {
    try {
      validate(*raw_format);
    } catch (const Error& error) {
      throw Error(error.kind(), fmt::format("cannot read {}: {}", file->name(), error.what()));
    }
    return std::make_unique<RawSource>(std::move(file), *raw_format);
  }
  if (start.empty()) throw Error(ErrorKind::input, fmt::format("{} is empty", file->name()));
  throw Error(ErrorKind::input,
              fmt::format("{} is not Y4M; if it is raw video, give --width, --height, --pixel_format and "
                          "--bitdepth",
                          file->name()));
}

}  // namespace acuity
