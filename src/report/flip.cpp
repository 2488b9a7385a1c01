#include "report/flip.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/sha256.h"
#include "input/libav_module.h"
#include "report/damage_map.h"
#include "report/pictures.h"

namespace acuity::report {
namespace {

constexpr int kSmallestSide = 32;

struct FlipFrame {
  std::int64_t number = 0;
  std::vector<double> scores;  // NaN for an encode that lacks the frame
};

// The worst of those frames that most encodes have.
FlipFrame choose_frame(std::span<const ReportEntry* const> entries, const RateScore& metric) {
  std::vector<std::size_t> columns;
  for (const ReportEntry* entry : entries) {
    const std::vector<std::string> names = entry->result->scores.names();
    columns.push_back(std::ranges::find(names, metric.name) - names.begin());
  }
  const auto scores_at = [&](std::int64_t frame) {
    std::vector<double> scores;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const ScoreTable& table = entries[i]->result->scores;
      const std::int64_t row = table.row_at(frame);
      const bool has = columns[i] < table.metrics().size() && row < table.rows() && table.frame(row) == frame;
      scores.push_back(has ? table.values(row)[columns[i]] : NAN);
    }
    return scores;
  };
  const ScoreTable& first = entries.front()->result->scores;
  std::int64_t chosen = first.frame(0);
  std::pair<int, double> most{0, 0};  // encodes, and their badness
  for (std::int64_t row = 0; row < first.rows(); ++row) {
    std::pair<int, double> own{0, 0};
    for (const double score : scores_at(first.frame(row))) {
      if (std::isfinite(score))
        own = {own.first + 1, own.second + (metric.better == Better::lower ? score : -score)};
    }
    if (own > most) std::tie(most, chosen) = std::pair(own, first.frame(row));
  }
  return {chosen, scores_at(chosen)};
}

// Of the pictures' size times `factor`. It lies on even samples, so that chroma is cut alike.
Area most_damaged(const PictureBuffer& reference, const PictureBuffer& encode, double factor) {
  constexpr int kPlaces = 8;  // each way
  const Format& format = reference.format();
  if (factor >= 1) return area_of(format);
  const auto side = [factor](int length) {
    return std::min(length, std::max(kSmallestSide, static_cast<int>(length * factor) / 2 * 2));
  };
  const int width = side(format.width);
  const int height = side(format.height);
  const DamageMap map = map_ssim(reference, encode);
  const auto damage_in = [&](const Area& part) {
    std::int64_t sum = 0;
    const int left = part.left * map.width / format.width;
    const int top = part.top * map.height / format.height;
    for (int y = 0; y < part.height * map.height / format.height; ++y) {
      for (int x = 0; x < part.width * map.width / format.width; ++x)
        sum += static_cast<unsigned char>(map.levels[(top + y) * map.width + left + x]);
    }
    return sum;
  };
  std::vector<Area> parts{{(format.width - width) / 4 * 2, (format.height - height) / 4 * 2, width, height}};
  for (int y = 0; y <= kPlaces; ++y) {
    for (int x = 0; x <= kPlaces; ++x) {
      parts.push_back({(format.width - width) * x / kPlaces / 2 * 2,
                       (format.height - height) * y / kPlaces / 2 * 2, width, height});
    }
  }
  return std::ranges::max(parts, {}, damage_in);
}

PictureBuffer cut_out(const PictureBuffer& picture, const Area& area) {
  Format format = picture.format();
  std::tie(format.width, format.height) = std::pair(area.width, area.height);
  Picture view = picture.view();
  for (int plane = 0; plane < kMaxPlanes && view[plane].data != nullptr; ++plane) {
    const int left = area.left >> (plane > 0 ? format.chroma_shift_x() : 0);
    const int top = area.top >> (plane > 0 ? format.chroma_shift_y() : 0);
    view[plane].data += top * view[plane].stride + left * format.sample_bytes();
  }
  PictureBuffer part(format);
  copy_planes(view, part.writable(), format.sample_bytes());
  return part;
}

struct FlipPicture {
  std::optional<std::size_t> encode;  // none for the reference
  PictureBuffer picture;
  Colour colour;
};

// None if they take more than `bytes`. `share` is then about how much of them would fit.
std::vector<std::string> stills_of(std::span<const FlipPicture> pictures, const Area& area, StillFormat still,
                                   std::size_t bytes, double& share) {
  const Libav& libav = require_libav("showing frames");
  std::vector<std::string> files;
  std::size_t total = 0;
  for (const FlipPicture& one : pictures) {
    const PictureBuffer part = cut_out(one.picture, area);
    files.push_back(libav.encode_still(part.view(), {.format = part.format(), .colour = one.colour}, still));
    total += files.back().size();
    share = static_cast<double>(bytes * files.size()) / static_cast<double>(total * pictures.size());
    if (total > bytes && std::max(area.width, area.height) > kSmallestSide) return {};
  }
  return files;
}

}  // namespace

Json flip_data(std::span<const ReportEntry* const> entries, const RateScore& metric, std::size_t bytes) {
  const FlipFrame frame = choose_frame(entries, metric);
  std::vector<FlipPicture> pictures;
  bool tone_mapped = false;
  Area whole;
  Area kept;  // which bounds the memory: even fine JPEG takes half a byte for a pixel
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto keep = [&](MatchedFrame&& pair) {
      tone_mapped |= tone_map(pair);
      if (pictures.empty()) {
        whole = area_of(pair.reference.format());
        const double pixels = 2.0 * static_cast<double>(bytes) / static_cast<double>(entries.size() + 1);
        kept = most_damaged(pair.reference, pair.distorted, std::sqrt(pixels / whole.width / whole.height));
        pictures.push_back({std::nullopt, cut_out(pair.reference, kept), pair.colour});
      }
      if (area_of(pair.distorted.format()) == whole)
        pictures.push_back({i, cut_out(pair.distorted, kept), pair.colour});
    };
    try {
      if (!std::isnan(frame.scores[i])) read_pairs(*entries[i], std::array{frame.number}, keep);
    } catch (const Error&) {
      continue;  // the page says that it lacks this encode
    }
  }
  if (pictures.size() < 3 || find_libav() == nullptr) return {};

  Area area{0, 0, kept.width, kept.height};
  double share = 0;
  std::vector<std::string> files;
  if (kept == whole) files = stills_of(pictures, area, StillFormat::png, bytes, share);
  const bool lossless = !files.empty();
  for (double factor = 1; files.empty();) {
    area = most_damaged(pictures[0].picture, pictures[1].picture, factor);
    files = stills_of(pictures, area, StillFormat::jpeg, bytes, share);
    factor *= 0.95 * std::sqrt(std::min(share, 1.0));
  }

  Json described = Json::array();
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    const std::optional<std::size_t> encode = pictures[i].encode;
    described.push_back(Json::object(
        {{"encode", encode ? Json(*encode) : Json()},
         {"score", encode ? frame.scores[*encode] : NAN},
         {"address", fmt::format("data:image/{};base64,{}", lossless ? "png" : "jpeg", base64(files[i]))}}));
  }
  return Json::object({{"frame", frame.number},
                       {"metric", text(metric.name)},
                       {"lossless", lossless},
                       {"toneMapped", tone_mapped},
                       {"whole", area == whole},
                       {"left", kept.left + area.left},
                       {"top", kept.top + area.top},
                       {"width", area.width},
                       {"height", area.height},
                       {"pictures", described}});
}

}  // namespace acuity::report
