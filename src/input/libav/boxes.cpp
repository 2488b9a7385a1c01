#include "input/libav/boxes.h"

#include <algorithm>
#include <bit>

#include "input/libav/big_endian.h"
#include "input/libav/origin.h"

namespace acuity::libav {
namespace {

constexpr int kMostChildren = 256;  // that are looked at; headers come early, or after a few large boxes

// EBML's numbers tell their length by their leading zero bits.
std::size_t ebml_length(std::string_view bytes) {
  return bytes.empty() ? 9 : std::countl_zero(static_cast<std::uint8_t>(bytes[0])) + 1;
}

}  // namespace

Box Box::child(std::string_view type, int index) const {
  Box rest = *this;
  for (int seen = 0; seen < kMostChildren; ++seen) {
    const std::string header = rest.bytes(16);
    if (header.size() < 8) break;
    const auto room = static_cast<std::uint64_t>(end_ - rest.start_);
    std::uint64_t size = big_endian(header.substr(0, 4));
    const int header_bytes = size == 1 ? 16 : 8;
    if (size <= 1) size = size == 0 ? room : big_endian(header.substr(8));
    if (size < static_cast<std::uint64_t>(header_bytes)) break;
    const std::int64_t end = rest.start_ + static_cast<std::int64_t>(std::min(size, room));
    if ((type.empty() || header.substr(4, 4) == type) && index-- == 0)
      return {*file_, rest.start_ + header_bytes, end};
    rest.start_ = end;
  }
  return {*file_, 0, 0};
}

Box Box::element(std::uint32_t id, int index) const {
  Box rest = *this;
  for (int seen = 0; seen < kMostChildren; ++seen) {
    const std::string header = rest.bytes(12);
    const std::size_t id_bytes = ebml_length(header);
    if (id_bytes > 4 || id_bytes >= header.size()) break;
    const std::size_t size_bytes = ebml_length(header.substr(id_bytes));
    if (size_bytes > 8 || id_bytes + size_bytes > header.size()) break;
    const std::uint64_t mask = (std::uint64_t{1} << 7 * size_bytes) - 1;
    const std::uint64_t size = big_endian(header.substr(id_bytes, size_bytes)) & mask;
    const std::int64_t start = rest.start_ + static_cast<std::int64_t>(id_bytes + size_bytes);
    // A size of all ones is unknown.
    const std::int64_t end = size == mask ? end_ : std::min(start + static_cast<std::int64_t>(size), end_);
    if (big_endian(header.substr(0, id_bytes)) == id && index-- == 0) return {*file_, start, end};
    rest.start_ = end;
  }
  return {*file_, 0, 0};
}

std::string Box::bytes(std::int64_t most) const {
  return bytes_at(*file_, start_, std::clamp<std::int64_t>(end_ - start_, 0, most));
}

std::int64_t Box::number() const {
  return static_cast<std::int64_t>(std::min(big_endian(bytes(8)), std::uint64_t{1} << 31));
}

bool ends_inside_fragment(InputFile& file) {
  const std::int64_t end = file.size().value_or(0);
  bool fragmented = false;
  for (std::int64_t at = 0; end - at >= 8;) {
    const std::string header = bytes_at(file, at, 16);
    if (header.size() < 8) break;
    const std::string type = header.substr(4, 4);
    std::uint64_t size = big_endian(header.substr(0, 4));
    if (size == 1) size = big_endian(header.substr(8));
    if (size < 8 || type == "mfra") break;  // a box that takes the rest, or the index after the last fragment
    fragmented = fragmented || type == "moof";
    if (size > static_cast<std::uint64_t>(end - at)) return fragmented;
    at += static_cast<std::int64_t>(size);
  }
  return false;
}

bool is_tiled_image(std::string_view start) {
  if (start.size() < 16 || start.substr(4, 4) != "ftyp") return false;
  const std::string_view brands = start.substr(0, big_endian(start.substr(0, 4)));
  if (brands.find("mif1") == std::string_view::npos) return false;
  const std::string_view items = start.substr(0, start.find("mdat"));
  // An item's entry: "infe", a version and flags, a number of 2 bytes or in version 3 of 4, 2 more, and its
  // type.
  for (std::size_t at = 0; (at = items.find("infe", at)) != std::string_view::npos && at + 18 <= items.size();
       ++at) {
    const std::string_view type = items.substr(at + (items[at + 4] == 3 ? 14 : 12), 4);
    if (type == "grid" || type == "iovl") return true;
  }
  return false;
}

}  // namespace acuity::libav
