#include "input/pairing/track.h"

namespace acuity {
namespace {

PictureTarget whole_picture(const SourceInfo& source, const Reading& reading) {
  PictureTarget target{.format = upright_format(source, reading.orientation),
                       .colour = source.colour,
                       .reading = reading_of(source)};
  target.reading.orientation = reading.orientation;
  if (target.format.chroma == Chroma::grey) target.format.chroma = Chroma::yuv420;
  if (source.rgb) target.colour = {Range::limited, Matrix::bt601};
  return target;
}

}  // namespace

Track::Track(FrameQueue& frames, const Reading& reading, double band, int near)
    : frames_(frames),
      scout_(frames, near),
      whole_(whole_picture(frames.info(), reading)),
      converter_(make_converter(frames.info(), whole_)),
      bands_(bands_of(reading.crop.value_or(area_of(whole_.format)), band)) {}

const Signature* Track::at(std::int64_t number) {
  if (const auto known = known_.find(number); known != known_.end()) return &known->second;
  const Frame* const frame = number >= 0 ? scout_.find(number) : nullptr;
  return frame != nullptr ? &known_.emplace(number, sign(*frame)).first->second : nullptr;
}

std::optional<CoarseSignature> Track::glance_at(std::int64_t number) {
  if (const auto known = known_.find(number); known != known_.end()) return coarsen(known->second);
  const Frame* const frame = scout_.find(number);
  return frame != nullptr ? std::optional(coarsen(sign(*frame))) : std::nullopt;
}

std::optional<PictureBuffer> Track::picture(std::int64_t number) {
  const Frame* const frame = scout_.find(number);
  if (frame == nullptr) return std::nullopt;
  PictureBuffer picture(whole_.format);
  converter_->convert(*frame, picture.writable());
  return picture;
}

Signature Track::sign(const Frame& frame) {
  Signature signature = make_signature(sums_of(frame), bands_, whole_.format.bits);
  signature.time = frame.time;
  return signature;
}

CellSums Track::sums_of(const Frame& frame) {
  const std::optional<KernelConversion> conversion =
      frame.on_device ? converter_->on_device(frame) : std::nullopt;
  if (conversion && !conversion->scaler) return frame.on_device->sum_cells(bands_);
  RowReader rows = whole_.reading.orientation == Orientation{} ? frame.luma_rows : nullptr;
  if (!rows) {
    Plane luma = converter_->luma_in_place(frame);
    if (luma.data == nullptr) {
      if (!scratch_) scratch_.emplace(whole_.format);
      converter_->convert(frame, {scratch_->writable()[0]});
      luma = scratch_->view()[0];
    }
    rows = rows_of_plane(luma);
  }
  return sum_cells(rows, whole_.format, bands_);
}

}  // namespace acuity
