#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "gpu/drivers.h"
#include "kernels/self_test.h"

namespace acuity::gpu {
namespace {

#include "gpu/self_test_parameters.h"

constexpr std::array<const char*, kAnswers> kSubjects{"shared memory",   "8- and 16-bit loads",
                                                      "64-bit products", "unfused float arithmetic",
                                                      "float division",  "square roots"};

using Words = std::array<std::array<u32, 4>, kTestItems>;

// All of the test's memory, on the host and on the device.
struct Sheet {
  Words words;
  std::array<std::array<u32, kTestItems>, kAnswers> answers;
  u64 sum;
};

f32 float_of(u32 word) { return std::bit_cast<f32>(kTestFloatBase | (word & kTestFloatMask)); }

template <class T>
u32 narrow_load(const Words& words, int index) {
  T value;
  std::memcpy(&value, reinterpret_cast<const std::byte*>(&words) + index * sizeof value, sizeof value);
  return static_cast<u32>(value);
}

void solve(Sheet& sheet) {
  const Words& words = sheet.words;
  auto& answers = sheet.answers;
  sheet.sum = 0;
  for (int first = 0; first < kTestItems; first += kTestThreads) {
    const int last = first + kTestThreads - 1;
    u32 total = 0;
    for (int item = first; item <= last; ++item) total += words[item][1];
    for (int item = first; item <= last; ++item) {
      const auto [x, y, z, w] = words[item];
      const i64 signed_product = i64{static_cast<i32>(z)} * static_cast<i32>(w);
      const u64 wide = u64{x} * y + static_cast<u64>(signed_product >> (x & 31));
      answers[kSharedMemoryAnswer][item] = words[first + last - item][0] + total;
      answers[kNarrowLoadAnswer][item] =
          narrow_load<u8>(words, item) + 3 * narrow_load<u16>(words, item) + narrow_load<i16>(words, item);
      answers[kIntegerAnswer][item] =
          static_cast<u32>(wide >> 16) + std::bit_width(w >> (y & 31)) + std::popcount(z);
      answers[kUnfusedAnswer][item] = std::bit_cast<u32>(float_of(x) * float_of(y) - float_of(z));
      answers[kQuotientAnswer][item] = std::bit_cast<u32>(float_of(x) / float_of(y));
      answers[kRootAnswer][item] = std::bit_cast<u32>(std::sqrt(float_of(w)));
      sheet.sum += wide;
    }
  }
}

// One program and two buffers, since making them is most of the test's time.
void solve_on(Device& device, Sheet& sheet) {
  const OwnerCall call(&device);
  const std::unique_ptr<Buffer> host = device.allocate(sizeof sheet, Place::host);
  const std::unique_ptr<Buffer> memory = device.allocate(sizeof sheet, Place::device);
  std::memcpy(host->data(), &sheet, sizeof sheet);

  const Address start = memory->address();
  const SelfTestParameters parameters{start, start + offsetof(Sheet, answers), start + offsetof(Sheet, sum)};
  const Launch launch = make_launch(kernels::self_test[0], {2, 2, 2}, parameters);

  const std::unique_ptr<Program> program = device.make_program(Queue::compute);
  program->record(std::array{Stage{Copy{{memory.get()}, {host.get()}, sizeof sheet}},
                             Stage{Clear{{memory.get(), offsetof(Sheet, sum)}, sizeof sheet.sum}},
                             Stage{launch}, Stage{Copy{{host.get()}, {memory.get()}, sizeof sheet}}});
  program->submit({});
  program->wait();
  std::memcpy(&sheet, host->data(), sizeof sheet);
}

std::string failure(const char* subject) {
  return fmt::format("it failed the self-test, with wrong results from {}", subject);
}

}  // namespace

std::string self_test(Device& device) {
  // On the heap, since a caller's thread may have little stack.
  const auto actual = std::make_unique<Sheet>();
  std::mt19937 random;
  for (auto& item : actual->words) {
    for (u32& word : item) word = random();
  }
  actual->sum = random();  // which the device must clear
  const auto expected = std::make_unique<Sheet>(*actual);
  solve(*expected);
  solve_on(device, *actual);

  if (actual->words != expected->words) return failure("copies");
  for (int question = 0; question < kAnswers; ++question) {
    if (actual->answers[question] != expected->answers[question]) return failure(kSubjects[question]);
  }
  return actual->sum == expected->sum ? "" : failure("64-bit sums");
}

}  // namespace acuity::gpu
