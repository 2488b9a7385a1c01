#include "core/os/encoding.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

namespace acuity::os {

bool append_as_utf8(std::string& text, std::string_view bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return false;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  char* from = const_cast<char*>(bytes.data());
  int problem = E2BIG;
  for (std::size_t left = bytes.size(); problem == E2BIG;) {
    std::array<char, 1 << 14> piece;
    char* to = piece.data();
    std::size_t room = piece.size();
    problem = iconv(opened, &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    text.append(piece.data(), to);
  }
  return problem != EILSEQ;
}

}  // namespace acuity::os
