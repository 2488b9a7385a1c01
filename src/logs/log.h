// libvmaf's four log formats.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "results/number.h"
#include "results/run_result.h"

namespace acuity {

enum class LogFormat { xml, json, csv, sub };

// The version of what Acuity adds to libvmaf's layout.
inline constexpr int kLogFormatVersion = 1;

using TextSink = std::function<void(std::string_view)>;

// Appends one score to the text.
using ScorePrinter = std::function<void(std::string& text, double score)>;
[[nodiscard]] ScorePrinter score_printer(Precision precision);

// Hands `sink` the log in pieces of about 64 KiB. The result's table must have kept its rows.
void write_log(const RunResult& result, LogFormat format, Precision precision, const TextSink& sink);
void write_log_with(const RunResult& result, LogFormat format, const ScorePrinter& printer,
                    const TextSink& sink);

}  // namespace acuity
