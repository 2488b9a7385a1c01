// A clip that gives its frames in order, whatever kind of file holds it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "acuity/picture.h"
#include "input/input_file.h"

namespace acuity {

// Fills the planes that have data, and passes over the others.
using PictureLoader = std::function<void(const WritablePicture&)>;
using WarningSink = std::function<void(const std::string&)>;

struct SourceInfo {
  std::string name;  // for messages, with its quotes
  Format format;
  std::optional<std::int64_t> expected_frames;  // an estimate
  // Whether loaders may run on any thread, in any order, or never. Otherwise each must run once, before
  // the following next().
  bool deferrable = false;
};

class Source {
 public:
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] const SourceInfo& info() const { return info_; }

  // The next frame's loader, valid while the source lives, or an empty one at the end of the clip. Where
  // the clip breaks off, this or the loader throws ErrorKind::broken_input.
  [[nodiscard]] virtual PictureLoader next() = 0;

  // Passes over a frame. False at the end of the clip.
  bool skip();

 protected:
  explicit Source(SourceInfo info) : info_(std::move(info)) {}

 private:
  SourceInfo info_;
};

// Tells the kind of file by its content: what is not Y4M is raw video of `raw_format`. Throws
// ErrorKind::input.
[[nodiscard]] std::unique_ptr<Source> open_source(std::unique_ptr<InputFile> file,
                                                  const std::optional<Format>& raw_format,
                                                  const WarningSink& warn);

}  // namespace acuity
