#include "core/os/encoding.h"

#include <locale>

namespace acuity::os {
namespace {

// Windows' own converter does not tell where a text goes wrong.
using Converter = std::codecvt<char16_t, char, std::mbstate_t>;

std::u16string from_utf16(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (big_endian || bytes.starts_with("\xFF\xFE")) bytes.remove_prefix(2);
  std::u16string units;
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    const auto byte = [bytes](bool second) { return static_cast<unsigned char>(bytes[second ? 1 : 0]); };
    units += static_cast<char16_t>(byte(!big_endian) << 8 | byte(big_endian));
  }
  return units;
}

}  // namespace

bool append_as_utf8(std::string& text, std::string_view bytes, const char* encoding) {
  const auto& converter = std::use_facet<Converter>(std::locale::classic());
  std::mbstate_t state{};
  std::u16string units;
  bool valid = true;
  if (std::string_view(encoding) == "UTF-16") {
    units = from_utf16(bytes);
  } else {
    units.resize(bytes.size());
    const char* read = nullptr;
    char16_t* written = nullptr;
    valid = converter.in(state, bytes.data(), bytes.data() + bytes.size(), read, units.data(),
                         units.data() + units.size(), written) != Converter::error;
    units.resize(static_cast<std::size_t>(written - units.data()));
  }
  const std::size_t start = text.size();
  text.resize(start + 3 * units.size());
  const char16_t* read = nullptr;
  char* written = nullptr;
  valid &= converter.out(state, units.data(), units.data() + units.size(), read, text.data() + start,
                         text.data() + text.size(), written) != Converter::error;
  text.resize(static_cast<std::size_t>(written - text.data()));
  return valid;
}

}  // namespace acuity::os
