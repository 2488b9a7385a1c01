// Tells the kind of an input by its content, and opens it.
#pragma once

#include <future>

#include "input/address.h"
#include "input/source.h"

namespace acuity {

// Everything here throws ErrorKind::input.

// Y4M, else a container or image, else raw video of the options' format.
[[nodiscard]] std::unique_ptr<Source> open_source(std::unique_ptr<InputFile> file, const OpenOptions& options,
                                                  const WarningSink& warn);

// Whether a path such as "https://host/a.mp4" is an address, and no local file. Throws if the options do not
// allow its protocol.
[[nodiscard]] bool is_address(const std::string& path, const OpenOptions& options);
[[nodiscard]] std::unique_ptr<Source> open_address(const std::string& address, const OpenOptions& options,
                                                   const WarningSink& warn);

// What SourceInfo::parts would be, without decoding. It reads no pipe, and is empty where a list is refused.
[[nodiscard]] std::vector<std::string> local_files_of(const std::string& path);

struct Variant {
  std::string path;           // a file or an address
  std::optional<int> stream;  // for OpenOptions, where the path alone does not tell
};

// The video variants of an HLS master playlist, in its order. Any other input has none. It reads no pipe.
[[nodiscard]] std::vector<Variant> variants_of(const std::string& path, const OpenOptions& options);

// An input of which nothing has been read. A program that feeds named pipes opens them all before it writes,
// so a run must do the same before it reads.
class UnreadInput {
 public:
  // No path means standard input.
  UnreadInput(const std::optional<std::string>& path, OpenOptions options, const std::atomic<bool>* cancel);

  // Whether opening the path anew gives the same frames, as a pipe or an address may not.
  [[nodiscard]] bool can_reopen() const {
    return opening_.valid() || !images_.empty() || (file_ && file_->path() && file_->size());
  }
  // For an input that can be reopened: does the work of open() on a thread. This must then stay in its place.
  void start_opening();
  void require_own_pipe(const UnreadInput& other) const;
  [[nodiscard]] std::unique_ptr<Source> open(const WarningSink& warn);

 private:
  [[nodiscard]] std::unique_ptr<Source> open_now(const WarningSink& warn);

  OpenOptions options_;
  std::string location_;  // an address or a pattern
  std::vector<std::string> images_;
  std::unique_ptr<InputFile> file_;
  std::vector<std::string> warnings_;
  std::future<std::unique_ptr<Source>> opening_;
};

// Why a raw file cannot hold whole frames of its format, with formats that would fit. Empty if it can.
[[nodiscard]] std::string raw_size_problem(const SourceInfo& info);

}  // namespace acuity
