// The module's one exported function.
#include "input/libav/module.h"

#include <fmt/core.h>
#include <libavfilter/version.h>

namespace acuity::libav {
namespace {

class Module final : public Libav {
 public:
  Module() { capture_messages(); }

  [[nodiscard]] std::unique_ptr<Source> open_file(const std::shared_ptr<InputFile>& file,
                                                  const OpenOptions& options, Certainty certainty,
                                                  const WarningSink& warn) const override {
    const std::optional<Origin> origin = origin_of_file(file, options, certainty);
    return origin ? open_decoded(*origin, warn) : nullptr;
  }

  [[nodiscard]] std::unique_ptr<Source> open_address(const std::string& address, const OpenOptions& options,
                                                     const WarningSink& warn) const override {
    return open_decoded(origin_of_address(address, options), warn);
  }

  [[nodiscard]] std::unique_ptr<Source> open_images(const std::string& pattern,
                                                    std::vector<std::string> images,
                                                    const OpenOptions& options,
                                                    const WarningSink& warn) const override {
    return open_decoded(origin_of_images(pattern, std::move(images), options), warn);
  }

  [[nodiscard]] std::vector<std::string> variants_at(const std::string& address,
                                                     const OpenOptions& options) const override {
    return fetch_variants(address, options).locations;
  }

  [[nodiscard]] std::unique_ptr<Source> deinterlace(std::unique_ptr<Source> source,
                                                    Deinterlace mode) const override {
    return libav::deinterlace(std::move(source), mode);
  }

  [[nodiscard]] std::map<std::string, std::string> versions() const override {
    const auto text = [](unsigned version) {
      return fmt::format("{}.{}.{}", AV_VERSION_MAJOR(version), AV_VERSION_MINOR(version),
                         AV_VERSION_MICRO(version));
    };
    return {{"libavcodec", text(avcodec_version())},
            {"libavfilter", text(LIBAVFILTER_VERSION_INT)},
            {"libavformat", text(avformat_version())},
            {"libavutil", text(avutil_version())},
            {"libswscale", text(swscale_version())}};
  }

  [[nodiscard]] std::unique_ptr<Converter> make_converter(const SourceInfo& source,
                                                          const PictureTarget& target) const override {
    return target.rgb ? make_rgb_converter(source, target) : make_scaling_converter(source, target);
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
