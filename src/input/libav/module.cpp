// The module's one exported function.
#include "input/libav/decoded_source.h"
#include "input/libav/scaling_converter.h"
#include "input/libav/still.h"

namespace acuity::libav {
namespace {

class Module final : public Libav {
 public:
  Module() { capture_messages(); }

  [[nodiscard]] std::unique_ptr<Source> open_file(const std::shared_ptr<InputFile>& file,
                                                  const OpenOptions& options, Certainty certainty,
                                                  const WarningSink& warn) const override {
    const AVInputFormat* const format = probe_format(*file, certainty);
    return format != nullptr ? open_decoded({.file = file, .format = format, .options = options}, warn)
                             : nullptr;
  }

  [[nodiscard]] std::unique_ptr<Source> open_address(const std::string& address, const OpenOptions& options,
                                                     const WarningSink& warn) const override {
    return open_decoded({.address = address, .options = options}, warn);
  }

  [[nodiscard]] std::unique_ptr<Converter> make_converter(const SourceInfo& source,
                                                          const PictureTarget& target) const override {
    return make_scaling_converter(source, target);
  }

  [[nodiscard]] std::string encode_still(const Picture& picture, const PictureTarget& shape,
                                         StillFormat format) const override {
    return libav::encode_still(picture, shape, format);
  }
};

}  // namespace
}  // namespace acuity::libav

extern "C" __attribute__((visibility("default"))) const acuity::Libav* acuity_libav(const char* version) {
  if (std::string_view(version) != ACUITY_VERSION) return nullptr;
  static const acuity::libav::Module module;
  return &module;
}
