// Reads the same bytes as a master playlist and as a text with addresses. Neither touches a file.
#include <cstdlib>

#include "input/address.h"
#include "input/playlist.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const char* const location : {"folder/a.m3u8", "https://host/folder/a.m3u8?key=1"}) {
    const acuity::HlsVariants variants = acuity::hls_variants(text, location);
    if (!variants.locations.empty() && variants.best >= std::ssize(variants.locations)) std::abort();
  }
  if (text.find("://") == std::string_view::npos && acuity::redacted(text) != text) std::abort();
  const std::string shown = acuity::redacted(std::string(text) + " ftp://me:secret@host");
  if (!shown.ends_with(" ftp://***@host")) std::abort();
  return 0;
}
