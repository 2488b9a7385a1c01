// Cuts an input's packets into stretches that can be decoded apart.
#pragma once

#include <deque>

#include "input/libav/decoder.h"

namespace acuity::libav {

// Where a stretch begins. A key flag alone does not prove that decoding may start there, so its first frames
// are also decoded with the stretch before.
struct Seam {
  std::int64_t key_pts = 0;
  std::int64_t first_pts = 0;  // of those frames
  std::int64_t last_pts = 0;
  // Unless it is an IDR picture, shown first, in a stream that has not changed its setup: then the
  // standard proves it.
  bool clean = false;
};

struct CutPacket {
  Owned<AVPacket> packet;
  NalFindings found;
  bool has_changed_setup = false;  // the stream, so far
  double mean_bytes = 0;           // of the packets up to this one
};

// It reads the input once, in order, so no seek has to be trusted.
class Cutter {
 public:
  // The first stretch has the frame `first_pts`, which decoding from `key`, or else from the start, has
  // given. Throws ErrorKind::input.
  Cutter(const Origin& origin, const std::optional<KeyPacket>& key, std::int64_t first_pts);

  [[nodiscard]] Demuxer& demuxer() { return demuxer_; }
  // The input's very first one. Null if it has none.
  [[nodiscard]] const AVPacket* first_packet() const { return first_packet_.get(); }
  // Of the stretch that read_on() goes on with. None after the last, and if the input cannot be cut.
  [[nodiscard]] const std::optional<Seam>& seam() const { return seam_; }
  // In packets, among the next few hundred. None if they have no seam.
  [[nodiscard]] std::optional<int> longest_stretch();

  enum class Progress { partial, whole, broken };
  // Appends a bounded part of the stretch. A whole one ends with the packets that the next seam needs.
  Progress read_on(std::deque<CutPacket>& packets);

 private:
  CutPacket prepare(Owned<AVPacket> packet);
  // Null beyond the end, and from the first packet on that is damaged or has no time.
  const CutPacket* peek(std::size_t index);
  [[nodiscard]] bool is_seam(std::size_t index, int length);
  Seam take_seam(std::deque<CutPacket>& packets);

  Demuxer demuxer_;
  std::optional<H264Numbering> numbering_;
  std::optional<StreamSetup> setup_;
  Owned<AVPacket> first_packet_;
  Owned<AVPacket> pending_;
  std::deque<CutPacket> ahead_;
  std::int64_t ahead_bytes_ = 0;
  std::optional<Seam> seam_;
  int length_ = 0;  // of the stretch so far, up to the shortest
  std::int64_t packets_ = 0;
  std::int64_t bytes_ = 0;
  bool ended_ = false;
  bool broken_ = false;
};

}  // namespace acuity::libav
