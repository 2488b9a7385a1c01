// Where an input's bytes come from, which demuxers may read them, and which of its streams is scored.
#pragma once

#include "acuity/error.h"
#include "input/libav/handles.h"
#include "input/libav_module.h"
#include "input/playlist.h"

namespace acuity::libav {

// What FFmpeg learnt of the scored stream by decoding its first pictures.
struct ProbedStream {
  int index = 0;
  std::shared_ptr<const AVCodecParameters> parameters;
};

// What is needed to open an input, also for a second time.
struct Origin {
  std::optional<std::string> path;  // as SourceInfo has these two
  std::string name;
  std::shared_ptr<InputFile> file;  // null for an address; of a sequence, its first image
  std::string address;              // with its secrets
  const AVInputFormat* format = nullptr;
  OpenOptions options;
  std::string list;  // the text of a local list, which is read in place of the file
  std::vector<std::string> parts;
  bool is_sequence = false;    // whether the parts are images
  std::optional<int> variant;  // of a master playlist that has several
  std::optional<ProbedStream> probed;

  [[nodiscard]] bool is_seekable() const { return file && file->size(); }
  // Both separated by commas.
  [[nodiscard]] std::string allowed_protocols() const;
  [[nodiscard]] std::string allowed_demuxers() const;
};

// These throw ErrorKind::input. A master playlist gives way to one of its variants.

// The format follows from the content alone. None if the file matches no format well enough.
[[nodiscard]] std::optional<Origin> origin_of_file(const std::shared_ptr<InputFile>& file,
                                                   const OpenOptions& options, Certainty certainty);
[[nodiscard]] Origin origin_of_address(const std::string& address, const OpenOptions& options);
[[nodiscard]] Origin origin_of_images(const std::string& pattern, std::vector<std::string> images,
                                      const OpenOptions& options);
[[nodiscard]] HlsVariants fetch_variants(const std::string& address, const OpenOptions& options);

[[nodiscard]] Error tiled_image_error(const std::string& name);

// `count` bytes from `offset`, or fewer at the end. A regular file is only read, so several may share it.
std::size_t read_at(InputFile& file, std::int64_t offset, std::uint8_t* buffer, std::size_t count);
[[nodiscard]] std::string bytes_at(InputFile& file, std::int64_t offset, std::size_t count);

struct StreamChoice {
  AVStream* stream = nullptr;
  std::optional<int> number;  // as in FFmpeg's v:N, if the file has several video streams
};

// The one that the options name, or else the main one. Throws ErrorKind::input if there is none, or if the
// file does not show which it is.
[[nodiscard]] StreamChoice choose_stream(const AVFormatContext& context, const Origin& origin);

}  // namespace acuity::libav
