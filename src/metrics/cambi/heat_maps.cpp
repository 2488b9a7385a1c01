#include "metrics/cambi/heat_maps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

namespace acuity::cambi {
namespace {

std::vector<u16> to_grey(const Measurement& measurement, std::span<const u64> sums, int scale) {
  constexpr double kWhite = 65535;
  const double gain = kWhite / std::max(1, measurement.largest_value());
  const std::byte* const map = &std::as_bytes(sums)[measurement.map_offset(scale)];
  std::vector<u16> grey(static_cast<std::size_t>(measurement.width(scale)) * measurement.height(scale));
  for (std::size_t i = 0; i < grey.size(); ++i) {
    f32 value = 0;
    std::memcpy(&value, map + i * sizeof value, sizeof value);
    grey[i] = static_cast<u16>(std::min(gain * value, kWhite));  // the gain is a little high for some weights
  }
  return grey;
}

void write_frame(const std::filesystem::path& path, std::span<const u16> grey, i64 frame) {
  std::error_code ignored;
  const bool keep = frame > 0 && std::filesystem::exists(path, ignored);
  std::ofstream file(path, std::ios::binary | (keep ? std::ios::in : std::ios::trunc));
  const auto bytes = static_cast<std::streamsize>(grey.size_bytes());
  if (file.seekp(frame * bytes).write(reinterpret_cast<const char*>(grey.data()), bytes)) file.close();
  if (file) return;
  const std::string reason = std::generic_category().message(errno);
  throw Error(ErrorKind::output, fmt::format("cannot write the heat map {}: {}", path.string(), reason));
}

}  // namespace

void create_heat_map_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (!failure) return;
  throw Error(ErrorKind::output, fmt::format("cannot create the folder {} for heat maps: {}", folder.string(),
                                             failure.message()));
}

void write_heat_maps(const std::filesystem::path& folder, const Measurement& measurement,
                     std::span<const u64> sums, i64 frame) {
  for (int scale = 0; scale < kScales; ++scale) {
    // libvmaf's names, which ignore the halving of the speed-up.
    const std::string name = fmt::format("cambi_heatmap_scale_{}_{}x{}_16b.gray", scale,
                                         side_at_scale(measurement.working_width(), scale),
                                         side_at_scale(measurement.working_height(), scale));
    write_frame(folder / name, to_grey(measurement, sums, scale), frame);
  }
}

}  // namespace acuity::cambi
