// Models, metrics and sets of encodes as people type them. As `vmaf`, only libvmaf's forms are taken. Each
// throws ErrorKind::usage.
#pragma once

#include "run/request.h"

namespace acuity {

// A model string, whose first item may be just a version, a short name such as neg, or a file.
void add_model(const std::string& text, Draft& draft);

// A feature string, or metrics with commas between. "ssim" is float_ssim.
void add_features(const std::string& text, Draft& draft);

// [NAME=]PATTERN. Without a name it has that of the folder. A name that comes again adds to its set.
void add_set(const std::string& text, Draft& draft);

// The files of all its patterns, each once.
[[nodiscard]] std::vector<std::string> files_of(const EncodeSet& set);

}  // namespace acuity
