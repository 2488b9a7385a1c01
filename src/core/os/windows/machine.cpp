#include "core/os/machine.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/aligned_array.h"
#include "core/os/windows/system.h"
#include "core/text.h"

namespace acuity::os {

// Of the process's group of processors, which has at most 64.
int allowed_cores() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return std::max(
      1, own != 0 ? std::popcount(own) : static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)));
}

std::string processor_name() {
  std::array<char, 256> name{};
  DWORD size = name.size();
  const bool known =
      RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                   "ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &size) == ERROR_SUCCESS;
  return known ? std::string(trimmed(name.data())) : "CPU";
}

}  // namespace acuity::os

// Large pages take a privilege that users lack.
void acuity::prefer_huge_pages(void* /*block*/, std::size_t /*bytes*/) {}
