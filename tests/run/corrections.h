// Awkward files, made without loss from one clean encode, so that the right scores are known to the bit.
#pragma once

#include <fmt/core.h>

#include "results/findings.h"
#include "support/footage.h"

namespace acuity::test {

// Such as "dropped 30:31".
inline std::vector<std::string> findings_in(const RunResult& result) {
  std::vector<std::string> texts;
  for (const Finding& finding : findings_of(result))
    texts.push_back(
        fmt::format("{} {}:{}", to_string(finding.code), finding.frames.first, finding.frames.end));
  return texts;
}

class Corrections : public Footage {
 protected:
  // The model costs most of a test's time, and adds nothing where the rows must be equal.
  Corrections() {
    request.models.clear();
    request.settings.features = {{"psnr"}, {"motion"}};
  }

  std::string altered(const std::string& name, const std::string& arguments,
                      const std::string& from = "clean.mp4") const {
    return encode(name, "-crf -1 -qp 0 -preset ultrafast " + arguments, from);
  }
  // With even time stamps.
  std::string edited(const std::string& filter) const {
    return altered("edited.mp4", "-vf '" + filter + ",setpts=N/30/TB' -r 30");
  }

  Rows rows_as_is(const std::string& encode, const std::string& reference = "ref") {
    const PairingRules rules = std::exchange(request.pairing, {.inspect = false, .align = Align::off});
    Rows rows = rows_of(score(encode, reference));
    request.pairing = rules;
    return rows;
  }

  static Rows without(Rows rows, std::int64_t first, std::int64_t end) {
    rows.erase(rows.lower_bound(first), rows.lower_bound(end));
    return rows;
  }

  static double mean_of(const RunResult& result, std::size_t column) {
    return result.scores.metrics().at(column).pool.result().mean;
  }
};

}  // namespace acuity::test
