// A reference and its encodes, opened and matched, and stepped through together.
#pragma once

#include <deque>
#include <map>

#include "input/open_source.h"
#include "input/pairing/partner_finder.h"
#include "run/comparison.h"
#include "run/hdr_matching.h"

namespace acuity {

// One encode.
struct LadderRung {
  int index = 0;
  RunResult result;
  bool active = true;  // it has neither ended nor failed
  std::optional<FrameQueue> frames;
  // These are set if the result has a description.
  Deinterlace deinterlace = Deinterlace::off;
  FrameQueue* reference = nullptr;  // through that filter
  Match match;
  std::unique_ptr<Converter> converter;
  std::shared_ptr<Converter> reference_converter;  // shared by the rungs that are scored in the same form
  std::optional<PlainPair> plain;                  // under an HDR model, if there are other metrics
  std::optional<PartnerFinder> finder;
  // At the current step, while it is active.
  const Frame* reference_frame = nullptr;
  PartnerFinder::Partner partner;

  // As the metrics see the pair, unless they serve an HDR model.
  [[nodiscard]] const Match& plain_match() const { return plain ? plain->match : match; }
  // The first failure counts.
  void fail(const Error& error);
};

class Ladder {
 public:
  // Throws if the reference cannot be opened. An encode that cannot is a failed rung.
  // With `settings`, the inputs decide its default model, and are matched for its models.
  Ladder(const ComparisonRequest& request, const ComparisonObserver& observer, Settings* settings = nullptr);

  [[nodiscard]] const SourceInfo& reference() const { return reference_->info(); }
  [[nodiscard]] std::deque<LadderRung>& rungs() { return rungs_; }
  // Of the reference, after skipping and within the limit.
  [[nodiscard]] std::optional<std::int64_t> expected_frames() const;
  [[nodiscard]] double seconds_waited_for_decoders() const;

  // Gives each active rung a later reference frame and its partner, or ends it. False once none is active.
  bool advance_to(std::int64_t frame);

  // A warning for one rung, or with null for all.
  void warn(LadderRung* rung, const std::string& message);
  [[nodiscard]] bool is_cancelled() const { return observer_.cancel != nullptr && *observer_.cancel; }

 private:
  void open_inputs();
  void choose_models();
  [[nodiscard]] FrameQueue open_checked(UnreadInput& input, const InputRequest& wanted, LadderRung* rung);
  void for_each_active(const std::function<void(LadderRung&)>& action);
  [[nodiscard]] FrameQueue& reference_for(const LadderRung& rung);
  void match_rung(LadderRung& rung);
  [[nodiscard]] bool pairs_by_time(LadderRung& rung);
  void describe(LadderRung& rung, const PairingRules& rules, std::vector<Observation> observations);
  bool step(std::int64_t frame);
  void find_partner(LadderRung& rung, std::int64_t frame);
  void end_rung(LadderRung& rung, std::int64_t frame);

  const ComparisonRequest& request_;
  const ComparisonObserver& observer_;
  Settings* settings_;
  std::optional<FrameQueue> reference_;
  std::map<Deinterlace, FrameQueue> deinterlaced_;
  std::deque<LadderRung> rungs_;
  std::int64_t next_frame_ = 0;
};

}  // namespace acuity
