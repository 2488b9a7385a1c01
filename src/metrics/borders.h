// How filters read beyond the edge of a picture.
#pragma once

#include <cstdlib>

namespace acuity {

// Reflects without repeating the edge, as often as needed: -1 gives 1, and size gives size - 2.
// An axis of one sample repeats it.
[[nodiscard]] inline int reflect(int index, int size) {
  if (index >= 0 && index < size) return index;
  if (size == 1) return 0;
  const int period = 2 * size - 2;
  const int phase = std::abs(index) % period;
  return phase < size ? phase : period - phase;
}

// Fills `border` entries on each side of row[0 .. size - 1].
template <class T>
void reflect_ends(T* row, int size, int border) {
  for (int i = 1; i <= border; ++i) {
    row[-i] = row[reflect(-i, size)];
    row[size - 1 + i] = row[reflect(size - 1 + i, size)];
  }
}

}  // namespace acuity
