// What the module does for Libav. Each function has a source file of its own.
#pragma once

#include "input/libav/demuxer.h"

namespace acuity::libav {

// A container or image as a source, decoded a few frames ahead on threads of its own.
// Decodes the first picture. Throws ErrorKind::input, or ErrorKind::broken_input if there is none.
[[nodiscard]] std::unique_ptr<Source> open_decoded(const Origin& origin, const WarningSink& warn);

// Progressive frames from fields, by libavfilter.
// Throws ErrorKind::unsupported.
[[nodiscard]] std::unique_ptr<Source> deinterlace(std::unique_ptr<Source> source, Deinterlace mode);

// Conversions through libswscale, with the results of FFmpeg's `scale` filter.
// Throws ErrorKind::unsupported for a depth that libswscale lacks.
[[nodiscard]] std::unique_ptr<Converter> make_scaling_converter(const SourceInfo& source,
                                                                const PictureTarget& target);

// For PictureTarget::rgb. RGB keeps its codes, and YCbCr becomes what an image viewer shows.
// Both this and the converter throw ErrorKind::unsupported for colours that cannot be taken for sRGB.
[[nodiscard]] std::unique_ptr<Converter> make_rgb_converter(const SourceInfo& source,
                                                            const PictureTarget& target);

// As Libav::encode_still().
[[nodiscard]] std::string encode_still(const Picture& picture, const PictureTarget& shape,
                                       StillFormat format);

}  // namespace acuity::libav
