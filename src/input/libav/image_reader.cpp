#include "input/libav/image_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "acuity/error.h"

namespace acuity::libav {
namespace {

constexpr std::uint64_t kMostImageBytes = INT_MAX - AV_INPUT_BUFFER_PADDING_SIZE;  // of a packet

bool has_format(const Origin& origin, std::string_view name) {
  return origin.format != nullptr && origin.format->name == name;
}

Error oversized_image() { return {ErrorKind::broken_input, "an image is beyond the limit of 2 GiB"}; }

// FFmpeg's decoder takes an EXR image that is cut short for whole. After the header come the places of its
// blocks, and each block starts with its coordinates and its length.
bool is_cut_exr(std::string_view image) {
  constexpr int kTiled = 0x02;
  constexpr int kDeepOrInParts = 0x18;
  if (!image.starts_with("\x76\x2f\x31\x01") || image.size() < 8 || (image[5] & kDeepOrInParts) != 0)
    return false;
  const auto number_at = [image](std::uint64_t at, int bytes) {
    std::uint64_t number = 0;
    while (bytes-- > 0)
      number =
          number << 8 | (at + bytes < image.size() ? static_cast<std::uint8_t>(image[at + bytes]) : 0xff);
    return std::min(number, kMostImageBytes);
  };
  std::uint64_t at = 8;
  while (at < image.size() && image[at] != 0) {  // an attribute: its name, its type, its length and its value
    for (int text = 0; text < 2; ++text) at = std::min(image.find('\0', at), image.size()) + 1;
    at += 4 + number_at(at, 4);
  }
  std::uint64_t first_block = kMostImageBytes;
  std::uint64_t last_block = 0;
  for (++at; at < first_block && at < image.size(); at += 8) {
    first_block = std::min(first_block, number_at(at, 8));
    last_block = std::max(last_block, number_at(at, 8));
  }
  if (first_block == 0) return false;  // some writers leave the places out
  const std::uint64_t length_at = last_block + ((image[5] & kTiled) != 0 ? 16 : 4);
  return at >= image.size() || length_at + 4 + number_at(length_at, 4) > image.size();
}

}  // namespace

bool ImageReader::is_needed_for(const Origin& origin) {
  return origin.is_sequence || has_format(origin, "tiff_pipe") || has_format(origin, "exr_pipe");
}

Owned<AVPacket> ImageReader::read() {
  Owned<AVPacket> packet = own(av_packet_alloc());
  const auto allocate = [&](std::uint64_t size) {
    if (size > kMostImageBytes) throw oversized_image();
    if (av_new_packet(packet.get(), static_cast<int>(size)) < 0) throw std::bad_alloc();
  };
  if (origin_.is_sequence) {
    if (number_ >= std::ssize(origin_.parts)) return nullptr;
    const std::unique_ptr<InputFile> file = InputFile::open(origin_.parts[number_]);
    allocate(file->size().value_or(0));
    if (read_at(*file, 0, packet->data, packet->size) == 0)
      throw Error(ErrorKind::broken_input, file->name() + " is empty");
  } else {
    const std::string image = cut_next();
    if (image.empty()) return nullptr;
    allocate(image.size());
    std::memcpy(packet->data, image.data(), image.size());
  }
  if (is_cut_exr({reinterpret_cast<const char*>(packet->data), static_cast<std::size_t>(packet->size)}))
    throw Error(ErrorKind::broken_input, "an image is cut short");
  packet->flags = AV_PKT_FLAG_KEY;
  packet->pts = packet->dts = packet->pos = number_++;
  return packet;
}

bool ImageReader::seek(std::int64_t number) {
  if (origin_.is_sequence) number_ = number;
  return origin_.is_sequence;
}

// An image ends where the next starts with the same bytes. EXR's eight do not occur by chance. TIFF's four
// do, so they are looked for only past all that the image's directory points to.
std::string ImageReader::cut_next() {
  const bool tiff = has_format(origin_, "tiff_pipe");
  const std::size_t length = tiff ? 4 : 8;
  if (!fill(length)) return std::exchange(pending_, {});
  const std::string signature = pending_.substr(0, length);
  std::size_t from = tiff ? least_tiff_bytes() : length;
  std::size_t end = 0;
  while ((end = pending_.find(signature, from)) == std::string::npos) {
    from = std::max(from, pending_.size() - length);
    if (!fill(pending_.size() + 1)) return std::exchange(pending_, {});
  }
  std::string image = pending_.substr(0, end);
  pending_.erase(0, end);
  return image;
}

bool ImageReader::fill(std::uint64_t count) {
  constexpr std::size_t kPieceBytes = 1 << 16;
  if (count > kMostImageBytes) throw oversized_image();
  while (pending_.size() < count) {
    const std::string piece = bytes_at(*origin_.file, offset_, kPieceBytes);
    if (piece.empty()) return false;
    pending_ += piece;
    offset_ += std::ssize(piece);
  }
  return true;
}

std::size_t ImageReader::least_tiff_bytes() {
  constexpr std::uint64_t kEntryBytes = 12;
  constexpr int kShortType = 3;
  const auto number_at = [this](std::uint64_t at, int bytes) {
    std::uint64_t number = 0;
    for (int i = 0; i < bytes && fill(at + bytes); ++i) {
      number =
          number << 8 | static_cast<std::uint8_t>(pending_[at + (pending_[0] == 'M' ? i : bytes - 1 - i)]);
    }
    return number;
  };
  const std::uint64_t directory = number_at(4, 4);
  const std::uint64_t entries_end = directory + 2 + kEntryBytes * number_at(directory, 2);
  std::uint64_t last_start = 0;  // of the strip or tile that lies last
  std::uint64_t last_index = 0;
  std::uint64_t last_bytes = 0;
  // Tags are sorted, so the offsets come before the lengths.
  for (std::uint64_t entry = directory + 2; entry < entries_end; entry += kEntryBytes) {
    const std::uint64_t tag = number_at(entry, 2);
    const int width = number_at(entry + 2, 2) == kShortType ? 2 : 4;
    const std::uint64_t count = number_at(entry + 4, 4);
    const std::uint64_t values = count * width <= 4 ? entry + 8 : number_at(entry + 8, 4);
    if (tag == 279 || tag == 325) last_bytes = number_at(values + last_index * width, width);  // lengths
    if ((tag != 273 && tag != 324) || !fill(values + count * width)) continue;                 // offsets
    for (std::uint64_t i = 0; i < count; ++i) {
      const std::uint64_t start = number_at(values + i * width, width);
      if (start > last_start) std::tie(last_start, last_index) = std::pair(start, i);
    }
  }
  return std::max(entries_end, last_start + last_bytes);
}

}  // namespace acuity::libav
