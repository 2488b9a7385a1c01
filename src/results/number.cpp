#include "results/number.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/text.h"

namespace acuity {
namespace {

void append(std::string& text, double score, Precision precision, int decimals) {
  std::array<char, 336> digits;  // the largest double has 309 before the point
  const std::chars_format form = precision ? std::chars_format::general : std::chars_format::fixed;
  char* const first = digits.data();
  text.append(first,
              std::to_chars(first, first + digits.size(), score, form, precision.value_or(decimals)).ptr);
}

}  // namespace

void append_score(std::string& text, double score, Precision precision) {
  const double magnitude = std::abs(score);
  const double fraction = magnitude - std::trunc(magnitude);
  append(text, score, precision, fraction > 0 && fraction < 1e-6 && magnitude < 0x1p31 ? 16 : 6);
}

std::string summary_score(double score, Precision precision) {
  std::string text;
  append(text, score, precision, 6);
  return text;
}

bool is_rounding_of(double shown, double exact) {
  if (shown == exact) return true;
  if (!std::isfinite(exact)) return std::isnan(shown);  // JSON's null
  for (int digits = 0; digits < kFullPrecision; ++digits) {
    std::string text;
    append_score(text, exact, digits > 0 ? Precision(digits) : std::nullopt);
    if (parse_number(text) == shown) return true;
  }
  return false;
}

}  // namespace acuity
