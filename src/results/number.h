// Scores as text.
#pragma once

#include <optional>
#include <string>

namespace acuity {

// Significant digits, 1 to 17. None is libvmaf's form: six decimals.
using Precision = std::optional<int>;

inline constexpr int kFullPrecision = 17;

// As in logs: without a precision, a fraction below 1e-6 gets 16 decimals. Whatever the locale.
void append_score(std::string& text, double score, Precision precision);

// As in the summary: without a precision, always six decimals.
[[nodiscard]] std::string summary_score(double score, Precision precision);

// Whether a log at some precision would show `exact` as `shown`.
[[nodiscard]] bool is_rounding_of(double shown, double exact);

}  // namespace acuity
