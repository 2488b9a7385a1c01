// The taps of libvmaf's prescalers and Gaussian filters, with its roundings, for float VIF and SpEED.
#pragma once

#include <string_view>
#include <vector>

#include "core/numbers.h"
#include "core/options.h"

namespace acuity {

enum class ResizeMethod { nearest, bilinear, bicubic, lanczos4 };

[[nodiscard]] OptionSpec resize_method_option(std::string_view name, std::string_view alias);
// For a value of that option.
[[nodiscard]] ResizeMethod parse_resize_method(std::string_view name);

[[nodiscard]] int prescaled_size(int size, double prescale);
// The least size that prescales to `scaled_size` or more.
[[nodiscard]] int size_before_prescale(int scaled_size, double prescale);

struct Tap {
  int index;  // reflected into the axis
  f32 weight;
};

// For one position on an axis that goes from `size` samples to `scaled_size`. A method always gives the same
// number of taps. Those of lanczos4 do not add up to 1.
[[nodiscard]] std::vector<Tap> resampling_taps(ResizeMethod method, int position, int size, int scaled_size);

// The length is the least odd one from `least_length` and from 3, and the deviation is `fifths` / 5 of it.
[[nodiscard]] std::vector<f32> gaussian_taps(f32 least_length, int fifths);

// The value of an option that scales Gaussian filters. Throws ErrorKind::option unless libvmaf lists it.
[[nodiscard]] f32 checked_kernel_scale(std::string_view metric, const Options& options,
                                       std::string_view name);

}  // namespace acuity
