// The way to FFmpeg's libraries. They pull in some hundred others, so they sit in a module that is loaded
// only when an input needs it.
#pragma once

#include <string_view>

#include "input/conversion.h"

namespace acuity {

// How well a file must match a format's signature.
enum class Certainty { likely, sure };

enum class StillFormat { png, jpeg };

class Libav {
 public:
  // Null if the file has no format that FFmpeg knows. Both throw ErrorKind::input.
  [[nodiscard]] virtual std::unique_ptr<Source> open_file(const std::shared_ptr<InputFile>& file,
                                                          const OpenOptions& options, Certainty certainty,
                                                          const WarningSink& warn) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Source> open_address(const std::string& address,
                                                             const OpenOptions& options,
                                                             const WarningSink& warn) const = 0;

  // For a target that is not grey.
  [[nodiscard]] virtual std::unique_ptr<Converter> make_converter(const SourceInfo& source,
                                                                  const PictureTarget& target) const = 0;

  // The bytes of an image file, with 8 bits for each sample. Throws ErrorKind::unsupported.
  [[nodiscard]] virtual std::string encode_still(const Picture& picture, const PictureTarget& shape,
                                                 StillFormat format) const = 0;

 protected:
  ~Libav() = default;
};

// What the module exports as `acuity_libav`. It returns null unless `version` is its own.
using LibavEntry = const Libav* (*)(const char* version);

// Null if the module or its libraries are missing.
[[nodiscard]] const Libav* find_libav();
// Throws ErrorKind::input with "<purpose> needs ...".
[[nodiscard]] const Libav& require_libav(std::string_view purpose);

}  // namespace acuity
