// The packets of an input's video stream.
#pragma once

#include "input/libav/handles.h"
#include "input/libav/messages.h"
#include "input/libav_module.h"

namespace acuity::libav {

// What is needed to open an input, also for a second time.
struct Origin {
  std::shared_ptr<InputFile> file;  // null for an address
  std::string address;
  const AVInputFormat* format = nullptr;
  OpenOptions options;

  [[nodiscard]] std::string name() const { return file ? file->name() : "'" + address + "'"; }
  [[nodiscard]] bool is_seekable() const { return file && file->size(); }
};

// By content alone. Null if the file matches no format well enough.
[[nodiscard]] const AVInputFormat* probe_format(InputFile& file, Certainty certainty);

class Demuxer {
 public:
  // Throws ErrorKind::input.
  explicit Demuxer(Origin origin);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] AVFormatContext& context() const { return *context_; }
  [[nodiscard]] AVStream& stream() const { return *stream_; }
  [[nodiscard]] bool is_transport_stream() const;

  // Null at the end of the stream, and where it is damaged.
  [[nodiscard]] Owned<AVPacket> read();
  // Why read() gave null. Empty at the proper end.
  [[nodiscard]] const std::string& damage() const { return damage_; }
  // To a key frame at or before this time, if the container is precise. False if it cannot seek.
  bool seek(std::int64_t timestamp);

  // From any thread: makes a read that waits fail.
  void abandon();

 private:
  static int read_bytes(void* self, std::uint8_t* buffer, int size);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
  void open_context();
  void choose_stream();
  [[nodiscard]] std::string damage_in(const AVPacket& packet);
  [[nodiscard]] std::string damage_at_end() const;

  Origin origin_;
  Messages messages_;
  std::int64_t position_ = 0;
  std::string read_failure_;
  std::atomic<bool> abandoned_ = false;
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> context_;
  AVStream* stream_ = nullptr;
  std::optional<std::int64_t> due_dts_;  // of the next packet
  int suspect_packets_ = 0;
  std::string damage_;
};

}  // namespace acuity::libav
