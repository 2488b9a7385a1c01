// Pictures, colours and a model for the tests of HDR-VMAF. None needs an outside file.
#pragma once

#include <string>

#include "engine/conversion_trial.h"

namespace acuity::test {

inline constexpr Colour kHdr10{Range::limited, Matrix::bt2020, Primaries::bt2020, Transfer::pq};
inline constexpr Colour kHlg10{Range::limited, Matrix::bt2020, Primaries::bt2020, Transfer::hlg};

// `code` gives the sample of a plane, a column and a row.
template <class Code>
void paint_codes(const WritablePicture& picture, int bits, const Code& code) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    for (int y = 0; y < picture[plane].height; ++y) {
      for (int x = 0; x < picture[plane].width; ++x) {
        if (bits > 8) {
          picture[plane].row<u16>(y)[x] = code(plane, x, y);
        } else {
          picture[plane].row<u8>(y)[x] = code(plane, x, y);
        }
      }
    }
  }
}

// The upper half has every code, and the lower half moderate ones. record_zimg.py paints the same.
inline void paint_noise(const WritablePicture& picture, int bits) {
  paint_codes(picture, bits, [&](u32 plane, u32 x, u32 y) {
    const u32 mixed = x * 374761393U + y * 668265263U + plane * 2246822519U;
    const u32 noise = (mixed ^ mixed >> 13) * 1274126177U >> 16;
    return (2 * y < static_cast<u32>(picture[plane].height) ? noise : 28672 + noise / 8) >> (16 - bits);
  });
}

// Its score is the PSNR of I. It has no display unless `more` keys give it one, so it can score small
// pictures.
inline std::string hdr_model_json(const std::string& more = "", const std::string& features = R"("psnr_y")") {
  return R"({"model_dict": {"norm_type": "none", "feature_names": [)" + features + R"(],
    "model": "svm_type nu_svr\nkernel_type linear\ntotal_sv 1\nrho 0\nSV\n1 1:1 \n",
    "conversion_target": {"pixel_format": "420", "bit_depth": 16,)" +
         more + R"(
      "colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"}}}})";
}

}  // namespace acuity::test
