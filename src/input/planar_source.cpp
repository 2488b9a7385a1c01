#include "input/planar_source.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <climits>

#include "acuity/error.h"

namespace acuity {
namespace {

static_assert(std::endian::native == std::endian::little, "files hold little-endian samples");

std::int64_t shift_rounding_up(std::int64_t size, int shift) { return (size + (1 << shift) - 1) >> shift; }

SourceInfo describe(const InputFile& file, const PlanarLayout& layout) {
  SourceInfo info{.name = file.name(), .format = layout.format};
  if (const std::optional<std::int64_t> size = file.size()) {
    info.expected_frames = (*size - layout.header_bytes) / (layout.marker_bytes + layout.frame_bytes());
    info.deferrable = true;
  }
  return info;
}

}  // namespace

std::int64_t PlanarLayout::row_bytes(int plane) const {
  if (plane > 0 && format.chroma == Chroma::grey) return 0;
  return shift_rounding_up(format.width, plane == 0 ? 0 : format.chroma_shift_x()) * format.sample_bytes();
}

std::int64_t PlanarLayout::plane_bytes(int plane) const {
  return row_bytes(plane) * shift_rounding_up(format.height, plane == 0 ? 0 : format.chroma_shift_y());
}

std::int64_t PlanarLayout::frame_bytes() const {
  return (has_alpha ? 2 : 1) * plane_bytes(0) + 2 * plane_bytes(1);
}

PlanarSource::PlanarSource(std::unique_ptr<InputFile> file, const PlanarLayout& layout)
    : Source(describe(*file, layout)),
      file_(std::move(file)),
      layout_(layout),
      next_offset_(layout.header_bytes) {}

PictureLoader PlanarSource::next() {
  ++frame_;
  const std::optional<std::int64_t> pixels = find_pixels(next_offset_);
  if (!pixels) return {};
  next_offset_ = *pixels + layout_.frame_bytes();
  if (info().deferrable) require_whole_frame(*pixels);
  return [this, offset = *pixels](const WritablePicture& picture) { load(offset, picture); };
}

void PlanarSource::require_whole_frame(std::int64_t pixels) {
  const std::int64_t present = file_->reach(pixels + layout_.frame_bytes()) - pixels;
  if (present == layout_.frame_bytes()) return;
  throw Error(ErrorKind::broken_input,
              fmt::format("{} is truncated: frame {} has {} of the {} bytes that {} takes", info().name,
                          frame_, present, layout_.frame_bytes(), to_string(layout_.format)));
}

void PlanarSource::load(std::int64_t pixels, const WritablePicture& picture) {
  bool whole = true;
  std::int64_t offset = pixels;
  for (int plane = 0; plane < kMaxPlanes && whole; ++plane) {
    if (picture[plane].data != nullptr) whole = read_plane(offset, plane, picture[plane]);
    offset += layout_.plane_bytes(plane);
  }
  if (!info().deferrable) require_whole_frame(pixels);
  if (!whole) {
    throw Error(ErrorKind::broken_input, fmt::format("{} became shorter while it was read", info().name));
  }
}

bool PlanarSource::read_plane(std::int64_t offset, int plane, const WritablePlane& target) {
  const Format& format = layout_.format;
  const std::int64_t stored_row = layout_.row_bytes(plane);
  const std::int64_t wanted_row = std::int64_t{format.plane_width(plane)} * format.sample_bytes();
  const int rows = format.plane_height(plane);
  if (wanted_row == 0 || rows == 0) return true;

  if (wanted_row == stored_row && target.stride == stored_row) {
    iovec all_rows{target.data, static_cast<std::size_t>(stored_row * rows)};
    return file_->read(offset, {&all_rows, 1});
  }

  std::array<iovec, IOV_MAX> parts;
  std::uint16_t odd_sample = 0;  // takes the last chroma column of an odd width, which is not measured
  for (int y = 0; y < rows;) {
    const std::int64_t batch_offset = offset + y * stored_row;
    std::size_t count = 0;
    for (; y < rows && count + 2 <= parts.size(); ++y) {
      parts[count++] = {target.row<std::byte>(y), static_cast<std::size_t>(wanted_row)};
      if (stored_row > wanted_row) {
        parts[count++] = {&odd_sample, static_cast<std::size_t>(stored_row - wanted_row)};
      }
    }
    if (!file_->read(batch_offset, {parts.data(), count})) return false;
  }
  return true;
}

}  // namespace acuity
