// The packets of an input's video stream.
#pragma once

#include "input/libav/container_crop.h"
#include "input/libav/image_reader.h"
#include "input/libav/messages.h"
#include "input/libav/origin.h"

namespace acuity::libav {

// A key frame's packet.
struct KeyPacket {
  std::int64_t pts = 0;
  std::int64_t dts = 0;
  std::int64_t position = 0;  // in the file
  std::string setup;          // what a decoder that starts there lacks; see StreamSetup
};

// As the container states them.
struct ColourTags {
  AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
  AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
};

// What a decoder reads.
class Packets {
 public:
  virtual ~Packets() = default;
  // Null at the end of the stream, and where it is damaged.
  [[nodiscard]] virtual Owned<AVPacket> read() = 0;
  // Why read() gave null. Empty at the proper end.
  [[nodiscard]] virtual std::string damage() const { return {}; }
};

class Demuxer final : public Packets {
 public:
  // Throws ErrorKind::input.
  explicit Demuxer(Origin origin);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  [[nodiscard]] const Origin& origin() const { return origin_; }
  // For a demuxer that only gives the same packets again. Where the header lists the streams, it need not
  // probe them, which takes 0.1 s at 1080p.
  [[nodiscard]] Origin probed_origin() const;
  [[nodiscard]] AVFormatContext& context() const { return *context_; }
  [[nodiscard]] AVStream& stream() const { return *choice_.stream; }
  [[nodiscard]] std::optional<int> stream_number() const { return choice_.number; }
  [[nodiscard]] const ContainerCrop& crop() const { return crop_; }
  [[nodiscard]] const ColourTags& colour() const { return colour_; }
  [[nodiscard]] bool is_transport_stream() const;

  [[nodiscard]] Owned<AVPacket> read() override;
  [[nodiscard]] std::string damage() const override { return damage_; }
  // To a key frame at or before this time, if the container is precise. False if it cannot seek.
  bool seek(std::int64_t timestamp);
  // Seeks, and gives that very packet, after its setup, or null.
  [[nodiscard]] Owned<AVPacket> read_from(const KeyPacket& key);

  // From any thread: makes a read that waits fail.
  void abandon();

 private:
  static int read_bytes(void* self, std::uint8_t* buffer, int size);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
  static int open_part(AVFormatContext* context, AVIOContext** io, const char* address, int flags,
                       AVDictionary** options);
  void open_context();
  [[nodiscard]] bool is_stopped() const;
  [[nodiscard]] Owned<AVPacket> read_image();
  [[nodiscard]] std::string damage_in(const AVPacket& packet);
  [[nodiscard]] std::string damage_at_end() const;
  [[nodiscard]] bool ends_before_its_index() const;

  Origin origin_;
  Messages messages_;
  std::int64_t position_ = 0;
  std::string read_failure_;
  std::atomic<bool> abandoned_ = false;
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> context_;
  decltype(AVFormatContext::io_open) default_open_ = nullptr;
  std::optional<ImageReader> images_;
  StreamChoice choice_;
  ContainerCrop crop_;
  ColourTags colour_;
  std::string early_damage_;  // noticed while FFmpeg read ahead to learn the streams, at an unknown packet
  std::optional<std::int64_t> due_dts_;  // of the next packet
  int suspect_packets_ = 0;
  std::string damage_;
};

}  // namespace acuity::libav
