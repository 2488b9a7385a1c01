// All that logs and the summary tell of one encode's run.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "acuity/scorer.h"
#include "input/matching.h"
#include "input/pairing.h"
#include "results/aggregate_sums.h"
#include "results/score_table.h"
#include "results/statistics.h"

namespace acuity {

struct ModelRecord {
  std::string name;    // of its scores
  std::string label;   // the version or the path
  std::string sha256;  // of its file; empty if that was a pipe
};

using SettingsRecord = std::map<std::string, std::string>;

// What was compared, and how.
struct RunDescription {
  SourceInfo reference;
  SourceInfo distorted;
  std::int64_t reference_skipped = 0;
  std::int64_t distorted_skipped = 0;
  std::vector<ModelRecord> models;
  std::vector<Conversion> conversions;
  Pairing pairing;
  FrameRange range;          // the reference's frames that the run covered
  bool reaches_end = false;  // the clip is known to end where the range does
  int subsample = 1;
  // See run/identity.h.
  std::string reference_fingerprint;
  std::string distorted_fingerprint;
  SettingsRecord settings;
  SettingsRecord libraries;  // FFmpeg's versions, if they took part
  // Of a run that can be resumed. See run/identity.h.
  std::string reference_stamp;
  std::string distorted_stamp;

  // Whether the pictures decided how the inputs are read. None in a log from before there were findings.
  std::optional<bool> inspected;
  std::vector<Observation> observations;
  bool ends_early = false;                       // the encode ends with the range, and the reference goes on
  std::optional<std::int64_t> reference_frames;  // then its length, unless it is a pipe
  std::vector<std::string> allowed;              // the codes of the defects that the user accepts
  bool strict = false;
};

// What a run saw before its range: the sum of the digests of the frames from `first` on that a longer run
// scores.
struct LeadIn {
  std::int64_t first = 0;
  std::uint64_t digest = 0;
};

// How one floor, ceiling or defect was judged.
struct Check {
  enum class Kind { floor, ceiling, defect };
  Kind kind = Kind::floor;
  std::string subject;  // such as "vmaf.p1", or a finding's code
  double limit = 0;
  double value = 0;  // of a defect, the number of its findings
  bool passed = false;
  std::string text;  // such as "vmaf.p1 is 71.200000, below 80"
};

struct RunResult {
  Format format;  // in which the pictures were scored
  ScoreTable scores;
  std::vector<Aggregate> aggregates;
  double fps = 0;  // pairs read per second of wall time
  DeviceInfo device;
  std::vector<std::string> metrics_on_cpu;  // in a GPU run
  std::vector<std::string> warnings;
  std::optional<std::string> failure;  // why the run is incomplete
  ErrorKind failure_kind = ErrorKind::broken_input;
  bool cancelled = false;                     // the failure is that the caller ended the run
  double decoder_wait = 0;                    // the share of the time spent waiting for decoders
  std::optional<RunDescription> description;  // none for frames from memory, and if the encode did not open
  AggregateSums aggregate_sums;               // with its frames if the table keeps its rows
  bool rounded = false;                       // the scores come from a log that does not have all their bits
  Statistics statistics;                      // empty until add_statistics()
  std::vector<Check> checks;                  // empty until add_checks()
  // By frame, of the pictures that were scored, where ranges of this run may be joined. See run/digest.h.
  std::map<std::int64_t, std::uint64_t> digests;
  std::optional<LeadIn> lead_in;
};

}  // namespace acuity
