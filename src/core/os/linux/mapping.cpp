#include "core/os/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <memory>

#include "core/os/process.h"

namespace acuity::os {
namespace {

struct Mapping {
  void* start = nullptr;
  std::size_t bytes = 0;
  std::atomic<bool> lost = false;
};

thread_local Mapping visited;
std::atomic<bool> mappings_allowed = false;

// Puts zeros in place of the file, so that the visit can end.
void handle_missing_page(int signal, siginfo_t* fault, void* /*context*/) {
  const std::uintptr_t place =
      reinterpret_cast<std::uintptr_t>(fault->si_addr) - reinterpret_cast<std::uintptr_t>(visited.start);
  if (place >= visited.bytes || mmap(visited.start, visited.bytes, PROT_READ,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
    end_by_signal(signal);
  visited.lost = true;
}

struct Unmap {
  void operator()(Mapping* mapping) const { munmap(mapping->start, std::exchange(mapping->bytes, 0)); }
};

}  // namespace

void allow_mappings() {
  struct sigaction action {};
  action.sa_sigaction = handle_missing_page;
  action.sa_flags = SA_SIGINFO;
  mappings_allowed = sigaction(SIGBUS, &action, nullptr) == 0;
}

bool visit_mapped(const File& file, std::int64_t offset, std::size_t count,
                  const std::function<void(const std::byte*)>& visit) {
  // Beyond the end of the file, its last page has zeros and gives no signal.
  const auto is_there = [&] { return offset + static_cast<std::int64_t>(count) <= file.status().size; };
  if (!mappings_allowed || !is_there()) return false;
  const std::int64_t lead = offset % sysconf(_SC_PAGESIZE);
  void* const start =
      mmap(nullptr, lead + count, PROT_READ, MAP_SHARED | MAP_POPULATE, file.descriptor(), offset - lead);
  if (start == MAP_FAILED) return false;
  visited.start = start;
  visited.bytes = lead + count;
  visited.lost = false;
  const std::unique_ptr<Mapping, Unmap> held(&visited);
  visit(static_cast<const std::byte*>(start) + lead);
  return !visited.lost && is_there();
}

}  // namespace acuity::os
