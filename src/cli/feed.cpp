#include "cli/feed.h"

#include <fmt/core.h>

namespace acuity {
namespace {

// Thrown by a loader that finds no distorted frame, to make the scorer end the clip before it.
struct EndOfDistorted : std::exception {};

void skip_frames(Source& source, std::int64_t count) {
  for (std::int64_t skipped = 0; skipped < count; ++skipped) {
    if (!source.skip()) {
      throw Error(ErrorKind::broken_input,
                  fmt::format("{} has {} frames, too few to skip {}", source.info().name, skipped, count));
    }
  }
}

class Feeder {
 public:
  Feeder(InputPair& inputs, Scorer& scorer, const WarningSink& warn)
      : reference_(*inputs.reference), distorted_(*inputs.distorted), scorer_(scorer), warn_(warn) {}

  [[nodiscard]] std::int64_t frames() const { return frames_; }

  void push_all(const PairRequest& request) {
    skip_frames(reference_, request.reference.skipped_frames);
    skip_frames(distorted_, request.distorted.skipped_frames);
    const bool deferrable = reference_.info().deferrable && distorted_.info().deferrable;
    for (; frames_ != request.frame_limit; ++frames_) {
      PictureLoader load_reference = reference_.next();
      if (!load_reference) return end_with(reference_, distorted_, distorted_.skip());
      const bool pushed = deferrable ? push_deferred(std::move(load_reference)) : push_now(load_reference);
      if (!pushed) return end_with(distorted_, reference_, true);
    }
  }

 private:
  // Both return false if the distorted video has ended.
  bool push_deferred(PictureLoader load_reference) {
    PictureLoader load_distorted = distorted_.next();
    if (!load_distorted) return false;
    scorer_.push_deferred([load_reference = std::move(load_reference),
                           load_distorted = std::move(load_distorted)](const FrameBuffers& buffers) {
      load_reference(buffers.reference);
      load_distorted(buffers.distorted[0]);
    });
    return true;
  }

  // Reads the whole reference frame before it waits for the other pipe, since one program may be feeding
  // both in turn.
  bool push_now(const PictureLoader& load_reference) {
    try {
      scorer_.push([this, &load_reference](const FrameBuffers& buffers) {
        load_reference(buffers.reference);
        const PictureLoader load_distorted = distorted_.next();
        distorted_ended_ = !load_distorted;
        if (distorted_ended_) throw EndOfDistorted();
        load_distorted(buffers.distorted[0]);
      });
    } catch (const EndOfDistorted&) {
      return false;
    }
    return !distorted_ended_;  // the scorer may keep the exception for finish()
  }

  void end_with(const Source& ended, const Source& other, bool other_goes_on) const {
    if (frames_ == 0) {
      throw Error(ErrorKind::broken_input, fmt::format("{} has no frames to score", ended.info().name));
    }
    if (other_goes_on) {
      warn_(fmt::format("{} ends before {}; the first {} frames are scored", ended.info().name,
                        other.info().name, frames_));
    }
  }

  Source& reference_;
  Source& distorted_;
  Scorer& scorer_;
  const WarningSink& warn_;
  std::int64_t frames_ = 0;
  bool distorted_ended_ = false;
};

}  // namespace

FeedResult feed(const PairRequest& request, InputPair& inputs, Scorer& scorer, const WarningSink& warn) {
  Feeder feeder(inputs, scorer, warn);
  FeedResult result;
  try {
    feeder.push_all(request);
  } catch (const std::exception&) {
    result.failure = std::current_exception();
  }
  result.frames = feeder.frames();
  try {
    scorer.finish();
  } catch (const EndOfDistorted&) {
    return result;
  } catch (const std::exception&) {
    result.failure = std::current_exception();  // from a frame in flight, so earlier than any other
  }
  return result;
}

}  // namespace acuity
