// The eye's contrast sensitivity at each DCT frequency, and the masking weights that follow from it.
#include <algorithm>

#include "metrics/psnr_hvs/psnr_hvs.h"

namespace acuity::psnr_hvs {
namespace {

// The lower triangle of a symmetric table.
using Triangle = std::array<std::array<f32, kBlockSize>, kBlockSize>;

// The chroma tables were made for 4:2:0, and serve every format, as in libvmaf.
constexpr std::array<Triangle, kMaxPlanes> kSensitivities{{
    // Y
    {{
        {1.6193873F},
        {2.2901595F, 1.9432181F},
        {2.0850976F, 2.0479307F, 1.3432902F},
        {1.4836609F, 1.687311F, 1.0920564F, 0.7728198F},
        {1.0022751F, 1.2305667F, 0.8757488F, 0.60563636F, 0.44899625F},
        {0.678297F, 0.8689203F, 0.67088294F, 0.48309407F, 0.35288927F, 0.27032074F},
        {0.4662249F, 0.6128099F, 0.50173193F, 0.38042945F, 0.283007F, 0.21501774F, 0.16886954F},
        {0.32650915F, 0.4364058F, 0.37250426F, 0.29577404F, 0.22695135F, 0.17408067F, 0.13615394F,
         0.109083846F},
    }},
    // Cb
    {{
        {1.911131F},
        {2.460742F, 1.585293F},
        {1.1828419F, 1.2136325F, 0.97871244F},
        {1.1498257F, 1.3819003F, 1.0262451F, 0.8613175F},
        {1.0501708F, 1.3310019F, 1.0314515F, 0.8018211F, 0.67655545F},
        {0.89801884F, 1.1742855F, 0.96006036F, 0.7514376F, 0.6055032F, 0.5146744F},
        {0.7472539F, 0.99640435F, 0.8498234F, 0.6853985F, 0.55002016F, 0.45435348F, 0.3892349F},
        {0.61510557F, 0.8308904F, 0.73122126F, 0.60869473F, 0.49580455F, 0.4070503F, 0.342354F, 0.29553062F},
    }},
    // Cr
    {{
        {2.03872F},
        {2.6250234F, 1.6911286F},
        {1.2618095F, 1.1718057F, 0.94498193F},
        {1.1101979F, 1.3342743F, 0.9908764F, 0.8316329F},
        {1.0139775F, 1.28513F, 0.9959034F, 0.7741871F, 0.65323853F},
        {0.86706936F, 1.1338147F, 0.92697275F, 0.7255399F, 0.584635F, 0.49693665F},
        {0.72150046F, 0.96206415F, 0.820535F, 0.66177684F, 0.53106415F, 0.43869457F, 0.37582025F},
        {0.5939065F, 0.8022545F, 0.7060203F, 0.58771664F, 0.47871706F, 0.39302167F, 0.33055505F, 0.2853454F},
    }},
}};

constexpr double kMaskingPerSensitivity = 0.3885746225901003;

}  // namespace

Weights make_weights(int plane) {
  Weights weights{};
  for (int i = 0; i < kBlockSize * kBlockSize; ++i) {
    const int vertical = i / kBlockSize;
    const int horizontal = i % kBlockSize;
    const f32 sensitivity =
        kSensitivities.at(plane)[std::max(vertical, horizontal)][std::min(vertical, horizontal)];
    weights[kSensitivity + i] = sensitivity;
    if (i == 0) continue;
    const double amplitude = kMaskingPerSensitivity * sensitivity;
    weights[kMasking + i] = static_cast<f32>(amplitude * amplitude);
    weights[kThreshold + i] = 1 / weights[kMasking + i];
  }
  return weights;
}

}  // namespace acuity::psnr_hvs
