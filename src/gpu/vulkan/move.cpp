#include "gpu/vulkan/move.h"

#include "kernels/move.h"

namespace acuity::gpu::vulkan {
namespace {

#include "gpu/vulkan/move_parameters.h"

Address address_of(const Location& location) { return location.buffer->address() + location.offset; }

std::optional<Launch> move_words(Address to, Address from, std::size_t bytes) {
  constexpr std::size_t kMostBytes = std::size_t{65535} * kMoveGroupWords * sizeof(u32);
  if ((to | from | bytes) % sizeof(u32) != 0 || bytes > kMostBytes) return std::nullopt;
  const MoveParameters parameters{to, from, static_cast<i32>(bytes / sizeof(u32))};
  return make_launch(kernels::move[0], {divide_up(parameters.words, kMoveGroupWords)}, parameters);
}

}  // namespace

std::optional<Launch> move_as_launch(const Step& step) {
  if (const auto* clear = std::get_if<Clear>(&step))
    return move_words(address_of(clear->start), 0, clear->bytes);
  if (const auto* copy = std::get_if<Copy>(&step))
    return move_words(address_of(copy->to), address_of(copy->from), copy->bytes);
  return std::nullopt;
}

}  // namespace acuity::gpu::vulkan
