#include "run/inspection.h"

#include <set>

#include "run/source_traits.h"

namespace acuity {

SourceInfo probe_input(const InputRequest& input, OpenOptions options, bool count_frames) {
  options.stream = input.stream;
  if (input.raw_format) options.raw_format = input.raw_format;
  const std::unique_ptr<Source> source =
      UnreadInput(input.path, std::move(options), nullptr).open([](const std::string&) {});
  SourceInfo info = source->info();
  if (count_frames) info.expected_frames = source->count_frames();
  return info;
}

void read_matched_frames(const ComparisonRequest& request, int encode, std::span<const std::int64_t> frames,
                         const std::function<void(MatchedFrame&&)>& sink, bool with_rgb) {
  ComparisonRequest single = request;
  single.encodes = {request.encodes.at(encode)};
  single.strict = false;
  single.settings.range = {};
  const ComparisonObserver silent;
  Ladder ladder(single, silent);
  LadderRung& rung = ladder.rungs().front();
  for (const std::int64_t number : std::set(frames.begin(), frames.end())) {
    if (!ladder.advance_to(number)) break;
    if (!rung.partner.frame) continue;
    MatchedFrame pair{.frame = number,
                      .encode_frame = rung.partner.number,
                      .reference = PictureBuffer(rung.result.format),
                      .distorted = PictureBuffer(rung.result.format),
                      .colour = rung.match.reference.colour,
                      .own_colours = {scored_colour(rung.match.reference), scored_colour(rung.match.encode)}};
    for (const SourceInfo* input : {&ladder.reference(), &rung.frames->info()}) {
      if (pair.colour.matrix == Matrix::unspecified) pair.colour.matrix = input->colour.matrix;
    }
    rung.reference_converter->convert(*rung.reference_frame, pair.reference.writable());
    rung.converter->convert(rung.partner.frame, pair.distorted.writable());
    const std::array rungs{&rung};
    pair.source = source_traits_of(rungs);
    if (with_rgb && pair.source.rgb_bits != 0) {
      const auto converters = make_rgb_converters(rungs, pair.source);
      const Format format = pair.source.rgb_format(rung.result.format);
      converters[0]->convert(*rung.reference_frame, pair.rgb.emplace_back(format).writable());
      converters[1]->convert(rung.partner.frame, pair.rgb.emplace_back(format).writable());
    }
    sink(std::move(pair));
  }
  if (rung.result.failure) throw Error(rung.result.failure_kind, *rung.result.failure);
}

}  // namespace acuity
