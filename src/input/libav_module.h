// The way to FFmpeg's libraries. They pull in some hundred others, so they sit in a module that is loaded
// only when an input needs it.
#pragma once

#include <map>
#include <string_view>

#include "input/conversion.h"

namespace acuity {

// How well a file must match a format's signature.
enum class Certainty { likely, sure };

enum class StillFormat { png, jpeg };

class Libav {
 public:
  // Null if the file has no format that FFmpeg knows. All that open throw ErrorKind::input.
  [[nodiscard]] virtual std::unique_ptr<Source> open_file(const std::shared_ptr<InputFile>& file,
                                                          const OpenOptions& options, Certainty certainty,
                                                          const WarningSink& warn) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Source> open_address(const std::string& address,
                                                             const OpenOptions& options,
                                                             const WarningSink& warn) const = 0;
  // `images` are the files that match the pattern.
  [[nodiscard]] virtual std::unique_ptr<Source> open_images(const std::string& pattern,
                                                            std::vector<std::string> images,
                                                            const OpenOptions& options,
                                                            const WarningSink& warn) const = 0;
  // The video variants of the HLS playlist at an address, if it is a master playlist.
  [[nodiscard]] virtual std::vector<std::string> variants_at(const std::string& address,
                                                             const OpenOptions& options) const = 0;

  // Progressive frames from a source of any kind, of which nothing has been read. Every frame is filtered,
  // whatever its tags say. Throws ErrorKind::unsupported.
  [[nodiscard]] virtual std::unique_ptr<Source> deinterlace(std::unique_ptr<Source> source,
                                                            Deinterlace mode) const = 0;

  // Of the libraries in use, such as "libswscale": "6.7.100". libavfilter, which is loaded only on demand,
  // has the version that the module was built with.
  [[nodiscard]] virtual std::map<std::string, std::string> versions() const = 0;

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
