// The table of flags, from which both parsing and --help follow.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "run/request.h"

namespace acuity {

// A request, and the flags whose meaning depends on others and is settled once all are read.
struct Draft {
  Request request;
  std::vector<std::string> files;  // the arguments that belong to no flag
  std::optional<std::string> reference;
  std::optional<std::string> distorted;
  std::vector<std::string> every_distorted;
  std::int64_t distorted_skipped = 0;
  std::optional<FrameRange> range;
  bool has_percentiles = false;
  std::optional<int> width;
  std::optional<int> height;
  std::optional<Chroma> chroma;
  std::optional<int> bits;
  std::optional<std::string> output;
  std::optional<LogFormat> log_format;
  std::map<Backend, int> named_devices;  // by flags such as --vulkan_device
  std::set<Backend> forbidden_backends;
  bool gpu_masked = false;
};

struct Flag {
  std::string_view name;  // empty if it has only a letter
  char letter = 0;
  std::string_view argument;  // its name in the help; empty if the flag takes none
  std::string_view help;
  // Throws ErrorKind::usage with a reason that does not repeat the flag.
  void (*apply)(Draft& draft, const std::string& value) = nullptr;
  bool in_libvmaf = true;
};

struct FlagGroup {
  std::string_view title;
  std::span<const Flag> flags;
};

[[nodiscard]] std::span<const FlagGroup> flag_groups();

}  // namespace acuity
