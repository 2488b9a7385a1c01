// Memory for vector code.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

namespace acuity {

inline constexpr std::size_t kCacheLine = 64;

// Asks the system to back a large block with huge pages, which spare a filter most of its address
// translations.
void prefer_huge_pages(void* block, std::size_t bytes);

// Zero-filled and aligned to a cache line. Pages that are never touched take no memory.
template <class T>
class AlignedArray {
  static_assert(std::is_trivial_v<T>);

 public:
  AlignedArray() = default;
  explicit AlignedArray(std::size_t size) : size_(size) {
    std::size_t space = size * sizeof(T) + kCacheLine;
    block_.reset(std::calloc(space, 1));
    if (!block_) throw std::bad_alloc();
    void* start = block_.get();
    prefer_huge_pages(start, space);
    data_ = static_cast<T*>(std::align(kCacheLine, size * sizeof(T), start, space));
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };
  std::unique_ptr<void, Free> block_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace acuity
