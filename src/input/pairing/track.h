// One clip as pairing sees it: the signatures of its frames, by their numbers.
#pragma once

#include <map>

#include "input/frame_queue.h"
#include "input/pairing/signature.h"
#include "input/picture_buffer.h"

namespace acuity {

class Track {
 public:
  // `band` is the share of bands_of(), and `near` as for Scout.
  Track(FrameQueue& frames, const Reading& reading, double band, int near);

  [[nodiscard]] const FrameQueue& frames() const { return frames_; }

  // Null where Scout::find() is. Valid until it is forgotten.
  [[nodiscard]] const Signature* at(std::int64_t number);
  // The same, but it takes no memory.
  [[nodiscard]] std::optional<CoarseSignature> glance_at(std::int64_t number);
  void forget_before(std::int64_t number) { known_.erase(known_.begin(), known_.lower_bound(number)); }
  [[nodiscard]] bool is_out_of_reach() const { return scout_.is_out_of_reach(); }

  // Upright and whole, with the size, depth and range that it is stored in.
  [[nodiscard]] std::optional<PictureBuffer> picture(std::int64_t number);

 private:
  [[nodiscard]] Signature sign(const Frame& frame);
  [[nodiscard]] CellSums sums_of(const Frame& frame);

  FrameQueue& frames_;
  Scout scout_;
  PictureTarget whole_;
  std::unique_ptr<Converter> converter_;
  Bands bands_;
  std::optional<PictureBuffer> scratch_;
  std::map<std::int64_t, Signature> known_;
};

}  // namespace acuity
