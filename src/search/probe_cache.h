// Keeps the probes of a search, so that one that was stopped or has other limits need not encode them again.
#pragma once

#include <filesystem>

#include "search/search.h"

namespace acuity::search {

class ProbeCache {
 public:
  // `identity` holds all but the CRF that decides a probe. Only its digest is stored.
  ProbeCache(const std::filesystem::path& folder, const std::string& identity);

  // With the scores of these names, in their order. What cannot be read counts as missing.
  [[nodiscard]] std::optional<Probe> find(double crf, std::span<const std::string> names) const;
  // Throws ErrorKind::output.
  void add(const Probe& probe) const;

 private:
  std::filesystem::path path_;
};

}  // namespace acuity::search
