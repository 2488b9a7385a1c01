// Encodes a source at one CRF after another, and scores the encodes, all on one device.
#pragma once

#include "search/encoder.h"
#include "search/ffmpeg.h"

namespace acuity::search {

// What a probe has measured, before it is judged.
struct Measurement {
  RunResult result;  // of a sample, with the frames of all its stretches
  double bitrate = 0;
  std::int64_t frames = 0;  // that were encoded
};

class Prober {
 public:
  // Looks into the source, and plans the sample. The request and the observer must outlive it.
  Prober(const SearchRequest& request, const SearchObserver& observer, const Encoder& encoder);

  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] double frame_rate() const { return frame_rate_; }
  [[nodiscard]] const std::vector<FrameRange>& stretches() const { return stretches_; }
  // It has the names of the scores, and no frames.
  [[nodiscard]] const RunResult& outline() const { return outline_; }
  // All but the CRF that decides a measurement. Empty if a change of the source could not be told.
  [[nodiscard]] std::string identity() const;
  // For the whole clip, without the program and the output.
  [[nodiscard]] Arguments arguments(double crf) const;

  // Of the sample, or else the whole clip. The encode goes through a pipe, and is scored as it comes.
  [[nodiscard]] Measurement measure(double crf);
  // Of the whole clip, which FFmpeg writes to `path` in this format.
  [[nodiscard]] Measurement measure_file(double crf, const std::string& path, const std::string& muxer);

 private:
  using Progress = std::function<void(std::int64_t frames)>;

  // Both wait for the first probe that is not cached.
  void open_device();
  void place_stretches();
  [[nodiscard]] Progress progress_of(const std::string& step, std::int64_t before, std::int64_t total) const;
  [[nodiscard]] RunResult encode_and_score(double crf, const std::optional<FrameRange>& stretch,
                                           const Progress& progress);
  [[nodiscard]] RunResult score(ComparisonRequest request, const std::string& encode,
                                const Progress& progress);

  const SearchOptions& options_;
  const SearchObserver& observer_;
  const Encoder& encoder_;
  ComparisonRequest comparison_;
  Settings settings_;  // with the models loaded
  SourceInfo source_;
  std::int64_t frames_ = 0;
  double frame_rate_ = 0;
  std::vector<FrameRange> stretches_;  // evenly spread, until the source is surveyed
  bool surveyed_ = false;
  RunResult outline_;
  Arguments input_;
  Arguments stream_;  // chooses the video, where the source has several
  bool has_chosen_device_ = false;
};

}  // namespace acuity::search
