// Bjøntegaard's mean differences between two curves of rate and quality.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rates/pchip.h"
#include "rates/rates.h"
#include "results/findings.h"
#include "results/merge.h"

namespace acuity {
namespace {

Error curve_error(const std::string& message) { return {ErrorKind::input, message}; }

// Scores of other frames, sizes or models differ by more than encoders do.
void require_alike(const RateInput& one, const RateInput& other, std::span<const std::string> allowed) {
  const auto refuse = [&](const std::string& of_one, const std::string& of_other) {
    throw curve_error(fmt::format("'{}' was scored {}, and '{}' {}", one.name, of_one, other.name, of_other));
  };
  const RunResult& a = *one.result;
  const RunResult& b = *other.result;
  if (!a.description || !b.description) return;
  if (a.format.width != b.format.width || a.format.height != b.format.height) {
    refuse(fmt::format("at {}x{}", a.format.width, a.format.height),
           fmt::format("at {}x{}; give all the same source, or --display", b.format.width, b.format.height));
  }
  const std::string& source = a.description->reference_fingerprint;
  const std::string& other_source = b.description->reference_fingerprint;
  if (!source.empty() && !other_source.empty() && source != other_source) {
    refuse(fmt::format("against '{}'", a.description->reference.path.value_or("-")),
           fmt::format("against another file, '{}'", b.description->reference.path.value_or("-")));
  }
  for (const ModelRecord& model : a.description->models) {
    const auto twin = std::ranges::find(b.description->models, model.name, &ModelRecord::name);
    if (twin != b.description->models.end() && twin->sha256 != model.sha256)
      refuse("by " + model.label, "by " + twin->label);
  }
  const FrameRange frames = range_of(a);
  const FrameRange other_frames = range_of(b);
  if (frames.first != other_frames.first ||
      (frames.end != other_frames.end &&
       std::ranges::count(allowed, to_string(FindingCode::short_encode)) == 0)) {
    refuse(fmt::format("on frames {}:{}", frames.first, frames.end),
           fmt::format("on {}:{}", other_frames.first, other_frames.end));
  }
}

void require_sound(const RateInput& input, const RatedEncode& encode, std::span<const std::string> allowed) {
  if (input.result->failure) throw curve_error(fmt::format("the scores of '{}' are incomplete", input.name));
  if (encode.bitrate <= 0) {
    throw curve_error(
        fmt::format("'{}' has no bitrate; that takes a compressed video, or Acuity's JSON or XML log of one",
                    input.name));
  }
  for (const Finding& finding : findings_of(*input.result)) {
    const std::string_view code = to_string(finding.code);
    if (!is_defect(finding.code) || std::ranges::count(allowed, code) > 0) continue;
    throw curve_error(
        fmt::format("'{}' has a defect: {}; --allow {} lets it take part", input.name, finding.text, code));
  }
}

// Points that rise strictly in both.
class RisingCurve {
 public:
  RisingCurve(const RateComparison& rates, const std::string& set, std::size_t score)
      : rates_(rates), score_(score), points_(rates.points_of(set, score)) {
    for (const RatedEncode& encode : rates.encodes) {
      if (encode.set == set && !std::isfinite(encode.scores[score]))
        throw curve_error(fmt::format("'{}' has no finite score", encode.name));
    }
    const PictureSize size = rates.encodes[points_.at(0)].size;
    if (std::ranges::any_of(points_, [&](std::size_t point) { return rates.encodes[point].size != size; })) {
      const auto is_own = [&](const Hull& hull) { return hull.set == set && hull.score == score; };
      points_ = std::ranges::find_if(rates.hulls, is_own)->encodes;
    }
    if (points_.size() < 2)
      throw curve_error(fmt::format("the curve of {} has only one point, {}", set, worst()));
    for (std::size_t i = 0; i < points_.size(); ++i) {
      log_rates.push_back(std::log(static_cast<double>(rates.encodes[points_[i]].bitrate)));
      qualities.push_back(rates.quality_of(points_[i], score));
      if (i > 0 && !(log_rates[i] > log_rates[i - 1] && qualities[i] > qualities[i - 1])) {
        throw curve_error(fmt::format("the curve of {} does not rise from {} to {}", set,
                                      describe(points_[i - 1]), describe(points_[i])));
      }
    }
  }

  [[nodiscard]] std::string worst() const { return describe(points_.front()); }
  [[nodiscard]] std::string best() const { return describe(points_.back()); }

  std::vector<double> log_rates;
  std::vector<double> qualities;

 private:
  [[nodiscard]] std::string describe(std::size_t point) const {
    const RatedEncode& encode = rates_.encodes[point];
    return fmt::format("'{}' ({:.6g} at {:.1f} kbit/s)", encode.name, encode.scores[score_],
                       static_cast<double>(encode.bitrate) / 1000);
  }

  const RateComparison& rates_;
  std::size_t score_;
  std::vector<std::size_t> points_;
};

struct MeanGap {
  double from = 0;
  double to = 0;
  double gap = 0;
};

// None if the curves have no range in common.
std::optional<MeanGap> mean_gap(const Pchip& anchor, const Pchip& test) {
  const double from = std::max(anchor.first(), test.first());
  const double to = std::min(anchor.last(), test.last());
  if (from >= to) return std::nullopt;
  return MeanGap{from, to, test.mean(from, to) - anchor.mean(from, to)};
}

BdRate bd_rate_of(const RateComparison& rates, const std::string& set, std::size_t score) {
  const RisingCurve anchor(rates, rates.sets.front(), score);
  const RisingCurve test(rates, set, score);
  const auto bits = mean_gap({anchor.qualities, anchor.log_rates}, {test.qualities, test.log_rates});
  if (!bits) {
    const bool test_is_better = test.qualities.back() > anchor.qualities.back();
    throw curve_error(fmt::format("the curves do not overlap: one ends at {}, and the other starts at {}",
                                  (test_is_better ? anchor : test).best(),
                                  (test_is_better ? test : anchor).worst()));
  }
  const double sign = rates.scores[score].better == Better::lower ? -1 : 1;
  BdRate result{.anchor = rates.sets.front(),
                .test = set,
                .score = score,
                .percent = 100 * std::expm1(bits->gap),
                .from = std::min(sign * bits->from, sign * bits->to),
                .to = std::max(sign * bits->from, sign * bits->to)};
  if (const auto quality = mean_gap({anchor.log_rates, anchor.qualities}, {test.log_rates, test.qualities}))
    result.bd_score = sign * quality->gap;
  return result;
}

}  // namespace

void add_bd_rates(RateComparison& rates, std::span<const RateInput> inputs,
                  std::span<const std::string> allowed) {
  for (std::size_t test = 1; test < rates.sets.size(); ++test) {
    const std::string& set = rates.sets[test];
    const std::string pair = fmt::format("no BD-rate of {} against {}", set, rates.sets.front());
    try {
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i].set != set && inputs[i].set != rates.sets.front()) continue;
        require_sound(inputs[i], rates.encodes[i], allowed);
        require_alike(inputs.front(), inputs[i], allowed);
      }
      if (rates.scores.empty()) throw curve_error("the encodes have no headline score in common");
    } catch (const Error& error) {
      rates.errors.push_back(fmt::format("{}: {}", pair, error.what()));
      continue;
    }
    for (std::size_t score = 0; score < rates.scores.size(); ++score) {
      try {
        rates.bd_rates.push_back(bd_rate_of(rates, set, score));
      } catch (const Error& error) {
        rates.errors.push_back(fmt::format("{} by {}: {}", pair, rates.scores[score].name, error.what()));
      }
    }
  }
}

}  // namespace acuity
