#include "engine/image_ring.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace acuity {
namespace {

// Interleaved chroma has rows twice as long, in the room of both planes.
int row_bytes(const Format& format, int plane) {
  return round_up(format.plane_width(plane) * format.sample_bytes(), 16);
}

std::size_t offset_of(const Format& format, int plane) {
  std::size_t offset = 0;
  for (int before = 0; before < plane; ++before)
    offset += static_cast<std::size_t>(row_bytes(format, before)) * format.plane_height(before);
  return offset;
}

void check_image(const gpu::ForeignImage& image) {
  constexpr u32 kUndefinedLayout = 0;
  constexpr u32 kPreinitializedLayout = 8;
  if (image.handle == 0) throw Error(ErrorKind::usage, "an image to import is null");
  if (image.layout == kUndefinedLayout || image.layout == kPreinitializedLayout) {
    throw Error(ErrorKind::usage, "an image to import is in its initial layout, which cannot be restored");
  }
  if (image.signals() && image.signal_value <= image.wait_value) {
    throw Error(ErrorKind::usage, "the value to signal for an image is not above the value to wait for");
  }
}

}  // namespace

ImageRing::ImageRing(std::shared_ptr<gpu::Device> device, int depth)
    : device_(std::move(device)), slots_(depth) {}

ImageRing::~ImageRing() {
  const gpu::OwnerCall call(device_.get());
  slots_.clear();
}

void ImageRing::allocate(const Format& format) {
  validate(format);
  for (Slot& slot : slots_) {
    slot.sequence = device_->make_sequence();
    for (Entry& entry : slot.entries) {
      entry.memory = device_->allocate(offset_of(format, kMaxPlanes), gpu::Place::device);
      entry.copy = device_->make_program(gpu::Queue::intake);
    }
  }
  format_ = format;
}

void ImageRing::import(const ForeignPicture& picture, Side side, u32 frame) {
  const Format& format = picture.format;
  const std::span images = std::span(picture.images).first(picture.multi_planar ? 1 : picture.planes());
  for (const gpu::ForeignImage& image : images) check_image(image);
  if (format_ && *format_ != format) {
    throw Error(ErrorKind::usage,
                fmt::format("an image is {}, but the first was {}", to_string(format), to_string(*format_)));
  }
  const gpu::OwnerCall call(device_.get());
  if (!format_) allocate(format);

  Entry& entry = slot_of(frame).entries[static_cast<int>(side)];
  entry.frame.reset();
  entry.signals = std::ranges::all_of(images, &gpu::ForeignImage::signals);
  entry.planes = {};
  reads_.clear();
  for (const gpu::ForeignImage& image : images)
    reads_.emplace_back(gpu::ReadImage{image, picture.multi_planar});

  const int shift = picture.high_bits ? 8 * format.sample_bytes() - format.bits : 0;
  for (int plane = 0; plane < (format.has_chroma() && copies_chroma_ ? picture.planes() : 1); ++plane) {
    const gpu::Location start{entry.memory.get(), offset_of(format, plane)};
    const Address address = entry.memory->address() + start.offset;
    const int stride = row_bytes(format, plane);
    auto& read = std::get<gpu::ReadImage>(reads_[picture.multi_planar ? 0 : plane]);
    read.planes[picture.multi_planar ? plane : 0] = {start, stride / format.sample_bytes(),
                                                     format.plane_width(plane), format.plane_height(plane)};
    if (plane == 1 && picture.interleaved) {
      for (const int partner : {0, 1}) entry.planes[1 + partner] = {address, 2 * stride, partner, shift};
    } else {
      entry.planes[plane] = {.address = address, .stride = stride, .shift = shift};
    }
  }
  entry.copy->record({&reads_, 1});
  sequence(frame).submit(*entry.copy);
  entry.frame = frame;
}

void ImageRing::wait_for_copies() {
  if (!format_) return;
  const gpu::OwnerCall call(device_.get());
  for (Slot& slot : slots_) {
    for (Entry& entry : slot.entries) entry.copy->wait();
  }
}

std::array<ImportedPicture, 2> ImageRing::pictures(u32 frame) {
  auto& [reference, distorted] = slot_of(frame).entries;
  if (reference.frame != frame || distorted.frame != frame) {
    throw Error(
        ErrorKind::usage,
        fmt::format("the {} image of frame {} was never imported, was read already, or was replaced in the "
                    "ring of {}",
                    reference.frame != frame ? "reference" : "distorted", frame, depth()));
  }
  const gpu::OwnerCall call(device_.get());
  for (const Entry* entry : {&reference, &distorted}) {
    if (!entry->signals) entry->copy->wait();
  }
  return {reference.planes, distorted.planes};
}

void ImageRing::release(u32 frame) {
  for (Entry& entry : slot_of(frame).entries) entry.frame.reset();
}

}  // namespace acuity
