// The vector code converts a picture row by row, so that all between source and result stays in the cache.
// Each step asks the one before it for the rows that it needs.
#pragma once

#include <algorithm>
#include <vector>

#include "core/aligned_array.h"
#include "hdr/conversion.h"

namespace acuity::hdr {

// Rows may be read, and the rows of a ring also written, so far past their ends.
inline constexpr int kRowSlack = 256;

class Rows {
 public:
  virtual ~Rows() = default;
  // It stays valid while only rows that are less than keep()'s count away are asked for.
  [[nodiscard]] virtual const void* row(int y) = 0;
  // Before the first row. Without it the count is 1.
  virtual void keep(int /*count*/) {}
  // Before each picture.
  virtual void forget() {}
};

class PlaneRows final : public Rows {
 public:
  const void* row(int y) override { return plane.row<std::byte>(y); }

  Plane plane;
};

// Rows that are made when they are first asked for.
class RowRing : public Rows {
 public:
  explicit RowRing(const PlaneShape& shape)
      : stride_(round_up<std::size_t>(shape.width * shape.sample_bytes + kRowSlack, kCacheLine)),
        memory_(stride_) {}

  const void* row(int y) final {
    if (held_[y % held_.size()] != y) make(y);
    return memory_.data() + y % held_.size() * stride_;
  }
  void keep(int count) final {
    held_.resize(count);
    memory_ = AlignedArray<std::byte>(stride_ * count);
  }
  void forget() final { std::ranges::fill(held_, -1); }

  // Where a row that is being made goes.
  template <class Sample>
  [[nodiscard]] Sample* claim(int y) {
    held_[y % held_.size()] = y;
    return reinterpret_cast<Sample*>(memory_.data() + y % held_.size() * stride_);
  }

 private:
  virtual void make(int y) = 0;

  std::size_t stride_;
  AlignedArray<std::byte> memory_;
  std::vector<int> held_{-1};
};

}  // namespace acuity::hdr
