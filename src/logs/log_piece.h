// What the log of a part of a clip carries, so that merging gives every bit whatever the log's precision.
#pragma once

#include <string>

#include "logs/log.h"

namespace acuity {

// These write the `piece` part of the `acuity` section, or nothing for a whole clip. The JSON member is
// followed by a comma.
void write_piece_as_json(const RunResult& result, const TextSink& sink);
void write_piece_as_xml(const RunResult& result, const TextSink& sink);

// The members "columns" and "aggregation", on one line.
[[nodiscard]] std::string columns_as_json(const RunResult& result);

// The frame's number and its sums, with spaces between. It is text, since many readers of JSON round
// integers above 2^53.
[[nodiscard]] std::string sums_row(std::int64_t frame, std::span<const std::uint64_t> sums);

}  // namespace acuity
