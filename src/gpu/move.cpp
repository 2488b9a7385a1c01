#include "gpu/move.h"

#include "kernels/move.h"

namespace acuity::gpu {
namespace {

#include "gpu/move_parameters.h"

Step move_words(const Step& step, Address to, Address from, std::size_t bytes) {
  constexpr std::size_t kMostBytes = std::size_t{65535} * kMoveGroupWords * sizeof(u32);
  if ((to | from | bytes) % sizeof(u32) != 0 || bytes > kMostBytes) return step;
  const MoveParameters parameters{to, from, static_cast<i32>(bytes / sizeof(u32))};
  return make_launch(kernels::move[0], {divide_up(parameters.words, kMoveGroupWords)}, parameters);
}

}  // namespace

Step by_kernel(const Step& step) {
  if (const auto* clear = std::get_if<Clear>(&step))
    return move_words(step, clear->start.address(), 0, clear->bytes);
  if (const auto* copy = std::get_if<Copy>(&step))
    return move_words(step, copy->to.address(), copy->from.address(), copy->bytes);
  return step;
}

}  // namespace acuity::gpu
