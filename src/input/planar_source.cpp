#include "input/planar_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>

#include "acuity/error.h"
#include "input/picture_buffer.h"

namespace acuity {
namespace {

static_assert(std::endian::native == std::endian::little, "files hold little-endian samples");

std::int64_t shift_rounding_up(std::int64_t size, int shift) { return (size + (1 << shift) - 1) >> shift; }

SourceInfo describe(const InputFile& file, const PlanarLayout& layout, SourceInfo info) {
  info.path = file.path();
  info.name = file.name();
  info.format = layout.format;
  info.bytes = file.size();
  info.is_one_file = info.path && info.bytes;
  if (info.bytes)
    info.expected_frames = (*info.bytes - layout.header_bytes) / (layout.marker_bytes + layout.frame_bytes());
  if (info.rate) {
    constexpr double kMostBitsPerSecond = 1e18;  // a header may claim any rate
    info.bitrate = std::llround(
        std::min(8 * info.rate->value() * static_cast<double>(layout.frame_bytes()), kMostBitsPerSecond));
  }
  return info;
}

Error shortened(const InputFile& file) {
  return {ErrorKind::broken_input, fmt::format("{} became shorter while it was read", file.name())};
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

struct PlanarSource::SpareBuffers {
  std::mutex mutex;
  std::vector<std::unique_ptr<PictureBuffer>> buffers;
};

PlanarSource::PlanarSource(std::shared_ptr<InputFile> file, const PlanarLayout& layout, SourceInfo tags)
    : Source(describe(*file, layout, std::move(tags))),
      file_(std::move(file)),
      spare_(std::make_shared<SpareBuffers>()),
      layout_(layout),
      next_offset_(layout.header_bytes) {}

Frame PlanarSource::next() {
  ++frame_;
  const std::optional<std::int64_t> pixels = find_pixels(next_offset_);
  if (!pixels) return {};
  next_offset_ = *pixels + layout_.frame_bytes();
  Frame frame{.time = info().rate ? static_cast<double>(frame_) / info().rate->value() : 0};
  if (info().bytes) {
    frame.load = [this, offset = *pixels](const WritablePicture& picture) {
      if (!read_picture(offset, picture)) throw shortened(*file_);
    };
    frame.luma_rows = [this, offset = *pixels](int first, int count, std::byte* scratch) {
      const WritablePlane rows{scratch, layout_.row_bytes(0), layout_.format.width, count};
      if (!read_plane(offset + first * rows.stride, 0, rows)) throw shortened(*file_);
      return readable(rows);
    };
    frame.lend = [this, load = frame.load, offset = *pixels](const WritablePicture& spare,
                                                             const PictureVisitor& visit) {
      const auto visit_bytes = [&](const std::byte* bytes) { visit(layout_.planes_at(bytes)); };
      if (file_->visit_mapped(offset, layout_.frame_bytes() + kLentSlack, visit_bytes)) return;
      load(spare);
      visit({readable(spare[0]), readable(spare[1]), readable(spare[2])});
    };
  } else {
    read_ahead(*pixels, frame);
  }
  require_whole_frame(*pixels);
  return frame;
}

// A pipe gives its bytes once and in order, so they wait in memory.
void PlanarSource::read_ahead(std::int64_t pixels, Frame& frame) {
  std::unique_ptr<PictureBuffer> buffer;
  if (const std::scoped_lock lock(spare_->mutex); !spare_->buffers.empty()) {
    buffer = std::move(spare_->buffers.back());
    spare_->buffers.pop_back();
  }
  if (!buffer) buffer = std::make_unique<PictureBuffer>(layout_.format);
  read_picture(pixels, buffer->writable());
  const std::shared_ptr<PictureBuffer> held(buffer.release(), [spare = spare_](PictureBuffer* used) {
    const std::scoped_lock lock(spare->mutex);
    spare->buffers.emplace_back(used);
  });
  frame.luma_rows = rows_of_plane(held->view()[0]);
  frame.load = [held](const WritablePicture& picture) {
    copy_planes(held->view(), picture, held->format().sample_bytes());
  };
}

void PlanarSource::require_whole_frame(std::int64_t pixels) {
  const std::int64_t present = file_->reach(pixels + layout_.frame_bytes()) - pixels;
  if (present == layout_.frame_bytes()) return;
  throw Error(ErrorKind::broken_input,
              fmt::format("{} is truncated: frame {} has {} of the {} bytes that {} takes", info().name,
                          frame_, present, layout_.frame_bytes(), to_string(layout_.format)));
}

// False if the file ends first.
bool PlanarSource::read_picture(std::int64_t pixels, const WritablePicture& picture) {
  std::int64_t offset = pixels;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (picture[plane].data != nullptr && !read_plane(offset, plane, picture[plane])) return false;
    offset += layout_.plane_bytes(plane);
  }
  return true;
}

bool PlanarSource::read_plane(std::int64_t offset, int plane, const WritablePlane& target) {
  const std::int64_t stored_row = layout_.row_bytes(plane);
  const std::int64_t wanted_row = std::int64_t{target.width} * layout_.format.sample_bytes();
  const int rows = target.height;
  if (stored_row == 0 || wanted_row == 0 || rows == 0) return true;

  if (wanted_row == stored_row && target.stride == stored_row) {
    std::span all_rows{target.row<std::byte>(0), static_cast<std::size_t>(stored_row * rows)};
    return file_->read(offset, std::span(&all_rows, 1));
  }

  std::array<std::span<std::byte>, os::File::kMostParts> parts;
  std::array<std::byte, 2>
      odd_sample{};  // takes the last chroma column of an odd width, which is not measured
  for (int y = 0; y < rows;) {
    const std::int64_t batch_offset = offset + y * stored_row;
    std::size_t count = 0;
    for (; y < rows && count + 2 <= parts.size(); ++y) {
      parts[count++] = {target.row<std::byte>(y), static_cast<std::size_t>(wanted_row)};
      if (stored_row > wanted_row) {
        parts[count++] = {odd_sample.data(), static_cast<std::size_t>(stored_row - wanted_row)};
      }
    }
    if (!file_->read(batch_offset, std::span(parts).first(count))) return false;
  }
  return true;
}

}  // namespace acuity
