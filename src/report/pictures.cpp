#include "report/pictures.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/sha256.h"
#include "hdr/tone_map.h"
#include "input/libav_module.h"
#include "report/damage_map.h"
#include "run/hdr_matching.h"
#include "run/identity.h"

namespace acuity::report {
namespace {

// A pipe has been used up, and opening it again would wait for ever.
void require_same_file(const InputRequest& input, const std::string& fingerprint) {
  std::error_code ignored;
  const auto refusal = [&input](std::string_view reason) {
    return Error(ErrorKind::input, fmt::format("'{}' {}", redacted(input.path.value_or("-")), reason));
  };
  if (input.path && !std::filesystem::exists(*input.path, ignored)) throw refusal("is not there");
  if (!input.path || !std::filesystem::is_regular_file(*input.path, ignored)) {
    throw refusal("is no regular file, so it cannot be read again");
  }
  if (!fingerprint.empty() && fingerprint != fingerprint_of(input.path))
    throw refusal("is not the file that was scored");
}

Json picture_data(MatchedFrame& pair, const DamageMap& map, double score, std::size_t bytes_each) {
  const Format format = pair.reference.format();
  const bool tone_mapped = tone_map(pair);
  const PictureTarget shape{.format = pair.reference.format(), .colour = pair.colour};
  const Libav& libav = require_libav("showing frames");
  const auto encode_both = [&](StillFormat still) {
    return std::array{libav.encode_still(pair.reference.view(), shape, still),
                      libav.encode_still(pair.distorted.view(), shape, still)};
  };
  // Both sides are stored alike, so that only the encode makes them differ. A PNG of a camera's picture
  // takes a byte for each pixel or more.
  bool lossless = static_cast<std::size_t>(format.width) * format.height <= bytes_each;
  std::array<std::string, 2> files;
  if (lossless) files = encode_both(StillFormat::png);
  lossless = lossless && files[0].size() + files[1].size() <= 2 * bytes_each;
  if (!lossless) files = encode_both(StillFormat::jpeg);
  const auto address = [lossless](const std::string& file) {
    return fmt::format("data:image/{};base64,{}", lossless ? "png" : "jpeg", base64(file));
  };
  return Json::object({{"frame", pair.frame},
                       {"score", score},
                       {"width", format.width},
                       {"height", format.height},
                       {"lossless", lossless},
                       {"toneMapped", tone_mapped},
                       {"reference", address(files[0])},
                       {"encode", address(files[1])},
                       {"damage", Json::object({{"width", map.width},
                                                {"height", map.height},
                                                {"base64", base64(map.levels)},
                                                {"legend", map.legend}})}});
}

// A log from before there were findings was aligned by another method, so its faults decide the pairs.
bool has_own_pairs(const RunDescription& run) {
  return !run.inspected.has_value() && run.pairing.align == Align::follow && !run.pairing.by_time &&
         run.range.first == 0;
}

std::int64_t recorded_partner(const Pairing& pairing, std::int64_t frame) {
  std::int64_t shift = 0;
  for (const PairingFault& fault : pairing.faults) {
    if (fault.first() > frame) break;
    shift = fault.covers_reference_frames() ? fault.encode_frame - fault.end()
                                            : fault.encode_frame + fault.count - fault.first();
  }
  return frame + shift;
}

void read_recorded_pairs(const ComparisonRequest& videos, const Pairing& pairing,
                         std::span<const std::int64_t> frames,
                         const std::function<void(MatchedFrame&&)>& sink) {
  for (const std::int64_t frame : frames) {
    const std::int64_t partner = recorded_partner(pairing, frame);
    if (partner < 0) continue;  // only in a damaged log
    ComparisonRequest request = videos;
    request.pairing = {.inspect = false, .align = Align::off, .pair_by = PairBy::frame};
    request.reference.skipped_frames += frame;
    request.encodes.at(0).skipped_frames += partner;
    read_matched_frames(request, 0, std::array<std::int64_t, 1>{0}, [&](MatchedFrame&& pair) {
      pair.frame = frame;
      sink(std::move(pair));
    });
  }
}

}  // namespace

bool tone_map(MatchedFrame& pair) {
  std::array colours = pair.own_colours;
  complete_each_other(colours[0], colours[1]);
  if (!colours[0].is_hdr() || !colours[1].is_hdr()) return false;
  const hdr::Signal shown = hdr::tone_mapped(pair.reference.format());
  for (const auto& [picture, colour] :
       {std::pair(&pair.reference, colours[0]), {&pair.distorted, colours[1]}}) {
    PictureBuffer mapped(shown.format);
    hdr::tone_map({picture->format(), colour}, picture->view(), mapped.writable());
    *picture = std::move(mapped);
  }
  pair.colour = shown.colour;
  return true;
}

void read_pairs(const ReportEntry& entry, std::span<const std::int64_t> frames,
                const std::function<void(MatchedFrame&&)>& sink, bool with_rgb) {
  if (!entry.videos)
    throw Error(ErrorKind::input, "the log does not name its videos; give them with -r and -d");
  const std::optional<RunDescription>& run = entry.result->description;
  require_same_file(entry.videos->reference, run ? run->reference_fingerprint : "");
  require_same_file(entry.videos->encodes.at(0), run ? run->distorted_fingerprint : "");
  // An HDR model takes a pair of two sizes even where nothing else is converted.
  ComparisonRequest videos = *entry.videos;
  if (run && std::ranges::any_of(run->conversions, is_hdr_conversion)) videos.matching.convert = true;
  if (run && has_own_pairs(*run)) {
    read_recorded_pairs(videos, run->pairing, frames, sink);
  } else {
    read_matched_frames(videos, 0, frames, sink, with_rgb);
  }
}

Pictures take_pictures(const ReportEntry& entry, std::span<const Stretch> worst, std::size_t bytes_each) {
  Pictures pictures{std::vector<Json>(worst.size()), "the videos do not have the frames"};
  std::vector<std::int64_t> numbers;
  std::ranges::transform(worst, std::back_inserter(numbers), &Stretch::first);
  try {
    const std::optional<FeatureRequest> mapping = find_mapping_metric(entry.result->description);
    read_pairs(
        entry, numbers,
        [&](MatchedFrame&& pair) {
          const auto place =
              static_cast<std::size_t>(std::ranges::find(numbers, pair.frame) - numbers.begin());
          const DamageMap map = map_damage(pair, mapping);
          pictures.frames.at(place) = picture_data(pair, map, worst[place].score, bytes_each);
        },
        mapping.has_value());
  } catch (const Error& error) {
    pictures.why_none = error.what();
  }
  std::erase(pictures.frames, Json());
  return pictures;
}

}  // namespace acuity::report
