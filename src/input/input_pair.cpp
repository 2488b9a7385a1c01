#include "input/input_pair.h"

#include <fmt/core.h>

#include <algorithm>

#include "acuity/error.h"
#include "input/conversion.h"

namespace acuity {
namespace {

std::unique_ptr<InputFile> open_file(const InputRequest& request) {
  return request.path ? InputFile::open(*request.path) : InputFile::standard_input();
}

// A pipe's length is unknown, so the other input or the limit stands in for it.
std::optional<std::int64_t> expected_frames(const PairRequest& request, const InputPair& pair) {
  std::optional<std::int64_t> fewest = request.frame_limit;
  const auto consider = [&fewest](const Source& source, const InputRequest& input) {
    const std::optional<std::int64_t> frames = source.info().expected_frames;
    if (!frames) return;
    const std::int64_t left = std::max<std::int64_t>(*frames - input.skipped_frames, 0);
    fewest = std::min(left, fewest.value_or(left));
  };
  consider(*pair.reference, request.reference);
  consider(*pair.distorted, request.distorted);
  return fewest;
}

}  // namespace

InputPair open_pair(const PairRequest& request, const WarningSink& warn) {
  // A program that feeds two named pipes opens both before it writes, so do the same before reading.
  std::unique_ptr<InputFile> reference_file = open_file(request.reference);
  std::unique_ptr<InputFile> distorted_file = open_file(request.distorted);
  if (reference_file->shares_pipe_with(*distorted_file)) {
    throw Error(ErrorKind::usage, fmt::format("both inputs come from one pipe, {}; each needs its own",
                                              reference_file->name()));
  }
  InputPair pair{.reference = open_source(std::move(reference_file), request.raw_format, warn),
                 .distorted = open_source(std::move(distorted_file), request.raw_format, warn)};

  const SourceInfo reference = pair.reference->info();
  const SourceInfo distorted = pair.distorted->info();
  pair.grey = reference.format.chroma == Chroma::grey && distorted.format.chroma == Chroma::grey;
  const int bits = std::max(reference.format.bits, distorted.format.bits);
  for (std::unique_ptr<Source>* source : {&pair.reference, &pair.distorted}) {
    const SourceInfo stored = (*source)->info();
    if (request.match_depths && stored.format.bits < bits) {
      warn(fmt::format("the samples of {} are shifted left from {} to {} bits", stored.name,
                       stored.format.bits, bits));
      *source = deepen(std::move(*source), bits);
    }
    if (stored.format.chroma == Chroma::grey) *source = add_neutral_chroma(std::move(*source));
  }
  if (pair.reference->info().format != pair.distorted->info().format) {
    throw Error(ErrorKind::input,
                fmt::format("the formats do not match: {} is {}, but {} is {}", reference.name,
                            to_string(reference.format), distorted.name, to_string(distorted.format)));
  }
  pair.expected_frames = expected_frames(request, pair);
  return pair;
}

}  // namespace acuity
