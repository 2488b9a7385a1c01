// The user's ffmpeg: the arguments that make it read a source, and a run of it.
#pragma once

#include "core/os/child.h"
#include "search/search.h"

namespace acuity::search {

using Arguments = std::vector<std::string>;

[[nodiscard]] Arguments joined(std::initializer_list<Arguments> parts);

// A local path as FFmpeg must get it, which would take a colon for a protocol's and a dash for an option's.
[[nodiscard]] std::string local_path(const std::string& path);

// They end with -i and the source. `frame_rate` is the source's, or the one that stands in for it.
[[nodiscard]] Arguments input_arguments(const ComparisonRequest& request, const SourceInfo& source,
                                        double frame_rate);

// FFmpeg's format for a file of this name. Throws ErrorKind::usage.
[[nodiscard]] std::string muxer_for(const std::string& path);

// Everything here throws ErrorKind::input with FFmpeg's own message if it fails, and throws if it is
// cancelled.
class FfmpegRun {
 public:
  FfmpegRun(const std::string& program, const Arguments& arguments, const std::atomic<bool>* cancel);

  // Under which its standard output can be opened.
  [[nodiscard]] std::string output_path() const { return child_->output().path(); }
  // Hands over the rest of its output, and waits for its end.
  void finish(const std::function<void(std::string_view)>& sink = {});
  // For a run whose output was of no use, which may be because it is about to fail.
  void throw_if_failed();

 private:
  std::string program_;
  const std::atomic<bool>* cancel_;
  std::unique_ptr<os::Child> child_;
};

void throw_if_cancelled(const std::atomic<bool>* cancel);

}  // namespace acuity::search
