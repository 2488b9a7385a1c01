#include "input/pairing/colour_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/colour_matrix.h"

namespace acuity {
namespace {

// Of the squared error, beside that of the plain reading. Coding alone changes it by far less.
constexpr double kClearlyCloser = 0.5;
constexpr double kCloserThanTags = 0.9;  // for doing nothing, where the tags ask for a conversion
constexpr double kLeastGain = 0.3;       // in squared 8-bit steps

// The mean Y, Cb and Cr of one part of a picture, in 8-bit steps. Chroma counts from its middle.
using Swatch = std::array<double, kMaxPlanes>;
using Swatches = std::vector<Swatch>;

Swatches swatches_of(std::span<const PicturePair> pairs, PictureBuffer PicturePair::*side, const Area& area) {
  // Large boxes average the coding noise away. In a large picture a part of each cell is enough for that.
  const double share = area.height > 540 ? 0.4 : 1;
  const Lattice grid{16, 9, share / 16, share / 9};
  Swatches swatches;
  for (const PicturePair& pair : pairs) {
    const std::size_t first = swatches.size();
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const std::vector<float> means = sample_plane(pair.*side, plane, area, grid);
      swatches.resize(first + means.size());
      for (std::size_t i = 0; i < means.size(); ++i)
        swatches[first + i][plane] = means[i] - (plane > 0 ? 128 : 0);
    }
  }
  return swatches;
}

// The range and the matrix of each side.
struct Guess {
  bool reference_full = false;
  bool encode_full = false;
  Matrix reference = Matrix::unspecified;
  Matrix encode = Matrix::unspecified;
};

// The encode's swatches as the reference would store them.
Swatches under(const Guess& guess, Swatches swatches) {
  const std::optional<MatrixChange> change =
      matrix_change(guess.encode, guess.reference, guess.reference_full);
  for (Swatch& swatch : swatches) {
    auto& [y, cb, cr] = swatch;
    if (guess.encode_full && !guess.reference_full)
      swatch = {16 + y * 219 / 255, cb * 224 / 255, cr * 224 / 255};
    if (guess.reference_full && !guess.encode_full)
      swatch = {(y - 16) * 255 / 219, cb * 255 / 224, cr * 255 / 224};
    if (!change) continue;
    const auto mixed = [&swatch, &change](int plane) {
      return (*change)[plane][0] * swatch[1] + (*change)[plane][1] * swatch[2];
    };
    swatch = {y + mixed(0), mixed(1), mixed(2)};
  }
  return swatches;
}

double squared_error(const Swatches& a, const Swatches& b, std::initializer_list<int> planes) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const int plane : planes) sum += (a[i][plane] - b[i][plane]) * (a[i][plane] - b[i][plane]);
  }
  return sum / static_cast<double>(a.size());
}

// The straight line from the reference's luma to the encode's.
struct Levels {
  double gain = 1;
  double lift = 0;  // of the mean
  bool differ = false;
};

Levels levels_of(const Swatches& reference, const Swatches& encode) {
  const auto count = static_cast<double>(reference.size());
  double mean = 0;
  Levels levels;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    mean += reference[i][0] / count;
    levels.lift += (encode[i][0] - reference[i][0]) / count;
  }
  double variance = 0;
  double covariance = 0;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    variance += (reference[i][0] - mean) * (reference[i][0] - mean) / count;
    covariance += (reference[i][0] - mean) * (encode[i][0] - reference[i][0] - levels.lift) / count;
  }
  levels.gain += covariance / (variance + 1);
  // The line must explain most of the error, and more than a starved encode's loss of contrast.
  const double explained = levels.lift * levels.lift + covariance * covariance / (variance + 1);
  constexpr double kLeastLevels = 2.5;
  levels.differ =
      explained > kLeastLevels * kLeastLevels && explained > 0.75 * squared_error(reference, encode, {0});
  return levels;
}

class ColourSearch {
 public:
  ColourSearch(std::span<const PicturePair> pairs, const Framing& framing, const ColourSide& reference,
               const ColourSide& encode)
      : reference_(reference),
        encode_(encode),
        reference_swatches_(swatches_of(pairs, &PicturePair::reference, framing.reference)),
        encode_swatches_(swatches_of(pairs, &PicturePair::encode, framing.encode)),
        has_chroma_(!reference.grey && !encode.grey),
        tagged_{reference.colour.is_full_range(), encode.colour.is_full_range(), reference.colour.matrix,
                encode.colour.matrix} {
    // RGB has been sampled as BT.601, which is also what FFmpeg makes of it unless told otherwise.
    if (reference.rgb) tagged_.reference = Matrix::bt601;
    if (encode.rgb) tagged_.encode = Matrix::bt601;
    best_ = tagged_;
  }

  ColourFit fit() {
    if (!reference_swatches_.empty()) {
      choose_guess();
      look_for_defects();
    }
    return conclude();
  }

 private:
  [[nodiscard]] double error_of(const Guess& guess) const {
    const Swatches converted = under(guess, encode_swatches_);
    return has_chroma_ ? squared_error(reference_swatches_, converted, {0, 1, 2})
                       : squared_error(reference_swatches_, converted, {0});
  }

  [[nodiscard]] std::vector<Guess> other_ranges(Guess guess) const {
    const auto may_be_full = [](const ColourSide& side) {
      return !side.rgb && !side.range_is_stated && side.colour.range == Range::unspecified;
    };
    if (guess.reference_full != guess.encode_full) {
      // One tag is wrong or lost. The reference's is believed first.
      if (!encode_.range_is_stated && !encode_.rgb)
        return guess.encode_full = guess.reference_full, std::vector{guess};
      if (!reference_.range_is_stated && !reference_.rgb)
        return guess.reference_full = guess.encode_full, std::vector{guess};
      return {};
    }
    std::vector<Guess> guesses;
    if (!guess.encode_full && may_be_full(encode_))
      guesses.push_back({false, true, guess.reference, guess.encode});
    if (!guess.reference_full && may_be_full(reference_))
      guesses.push_back({true, false, guess.reference, guess.encode});
    return guesses;
  }

  [[nodiscard]] bool tags_change_matrix() const {
    return tagged_.reference != tagged_.encode && matrix_change(tagged_.encode, tagged_.reference, false);
  }

  [[nodiscard]] std::vector<Guess> other_matrices() const {
    std::vector<Guess> guesses;
    if (!has_chroma_ || (reference_.rgb && encode_.rgb)) return guesses;
    const auto choices = [this](const ColourSide& side, Matrix own, Matrix other) -> std::vector<Matrix> {
      if (side.rgb || side.matrix_is_stated) return {own};
      if (own == Matrix::unspecified) return {Matrix::bt709, Matrix::bt601, Matrix::bt2020};
      return tags_change_matrix() && (&side == &encode_ || encode_.rgb || encode_.matrix_is_stated)
                 ? std::vector{own, other}
                 : std::vector{own};
    };
    for (const Matrix reference : choices(reference_, tagged_.reference, tagged_.encode)) {
      for (const Matrix encode : choices(encode_, tagged_.encode, tagged_.reference))
        guesses.push_back({tagged_.reference_full, tagged_.encode_full, reference, encode});
    }
    return guesses;
  }

  // The plain reading is the tags'. Doing less than they ask needs little evidence, and doing more needs
  // much.
  void choose_guess() {
    std::vector<Guess> guesses = other_matrices();
    guesses.insert(guesses.begin(), tagged_);
    for (std::size_t i = 0, count = guesses.size(); i < count; ++i)
      std::ranges::copy(other_ranges(guesses[i]), std::back_inserter(guesses));
    const auto changes_matrix = [](const Guess& guess) {
      return guess.reference != guess.encode && matrix_change(guess.encode, guess.reference, false);
    };
    const auto weight_of = [&](const Guess& guess) {
      const auto weight = [](bool converts, bool tags_convert) {
        return converts == tags_convert ? 1 : 1 / (converts ? kClearlyCloser : kCloserThanTags);
      };
      return weight(guess.reference_full != guess.encode_full,
                    tagged_.reference_full != tagged_.encode_full) *
             weight(changes_matrix(guess), tags_change_matrix());
    };
    double least = error_of(tagged_) + kLeastGain;
    for (const Guess& guess : guesses) {
      const double error = (error_of(guess) + kLeastGain) * weight_of(guess);
      // Other levels may look a little like another range.
      if (error >= least || levels_of(reference_swatches_, under(guess, encode_swatches_)).differ) continue;
      best_ = guess;
      least = error;
      fit_.wants_more = true;
    }
  }

  void look_for_defects() {
    const Swatches converted = under(best_, encode_swatches_);
    if (const Levels levels = levels_of(reference_swatches_, converted); levels.differ) {
      fit_.levels_differ = true;
      defects_.push_back(
          {FindingCode::levels,
           fmt::format("the encode has other levels: {:.0f}% of the contrast, and a mean {:.1f} steps of "
                       "8-bit luma {}",
                       100 * levels.gain, std::abs(levels.lift), levels.lift < 0 ? "lower" : "higher")});
    }
    const auto swapped = [](Swatches swatches) {
      for (Swatch& swatch : swatches) std::swap(swatch[1], swatch[2]);
      return swatches;
    };
    constexpr double kLeastColour = 8;  // squared steps between the reference and its own swap
    const bool colourful =
        squared_error(reference_swatches_, swapped(reference_swatches_), {1, 2}) > kLeastColour;
    if (has_chroma_ && colourful &&
        4 * squared_error(reference_swatches_, under(best_, swapped(encode_swatches_)), {1, 2}) <
            squared_error(reference_swatches_, converted, {1, 2})) {
      defects_.push_back({FindingCode::swapped_chroma, "the encode has Cb and Cr swapped"});
    }
    fit_.wants_more = fit_.wants_more || !defects_.empty() || (has_chroma_ && !colourful);
  }

  ColourFit conclude() {
    fit_.reference = reference_.colour;
    fit_.encode = encode_.colour;
    if (best_.reference_full != tagged_.reference_full)
      fit_.reference.range = best_.reference_full ? Range::full : Range::limited;
    if (best_.encode_full != tagged_.encode_full)
      fit_.encode.range = best_.encode_full ? Range::full : Range::limited;
    const bool as_tagged =
        best_.reference_full == tagged_.reference_full && best_.encode_full == tagged_.encode_full;
    if (best_.reference_full != best_.encode_full) {
      fit_.observations.push_back(
          {FindingCode::range,
           fmt::format("the {} has full range{}, and is converted to limited",
                       best_.encode_full ? "encode" : "reference", as_tagged ? "" : " without a tag")});
    } else if (!as_tagged) {
      fit_.observations.push_back(
          {FindingCode::range,
           "the tags differ in range but the samples do not, so they are left as they are"});
    }

    const bool converts =
        best_.reference != best_.encode && matrix_change(best_.encode, best_.reference, false);
    if (reference_.rgb != encode_.rgb) {
      const Matrix own = reference_.rgb ? best_.encode : best_.reference;
      const Matrix tag = reference_.rgb ? tagged_.encode : tagged_.reference;
      fit_.reference.matrix = fit_.encode.matrix = own;
      if (own != tag && (tag != Matrix::unspecified || own != Matrix::bt601)) {
        fit_.observations.push_back(
            {FindingCode::matrix,
             fmt::format("the pictures show that RGB was converted by {}, so that is used", to_string(own))});
      }
    } else if (converts) {
      fit_.reference.matrix = best_.reference;
      fit_.encode.matrix = best_.encode;
      fit_.observations.push_back(
          {FindingCode::matrix,
           fmt::format("the encode has the matrix {}, and is converted to the reference's {}",
                       to_string(best_.encode), to_string(best_.reference))});
    } else if (tags_change_matrix()) {
      fit_.reference.matrix = fit_.encode.matrix = best_.reference;
      fit_.observations.push_back(
          {FindingCode::matrix,
           "the tags differ in matrix but the samples do not, so they are left as they are"});
    }
    fit_.observations.insert(fit_.observations.end(), defects_.begin(), defects_.end());
    return std::move(fit_);
  }

  const ColourSide& reference_;
  const ColourSide& encode_;
  Swatches reference_swatches_;
  Swatches encode_swatches_;
  bool has_chroma_;
  Guess tagged_;
  Guess best_;
  std::vector<Observation> defects_;
  ColourFit fit_;
};

}  // namespace

ColourFit fit_colours(std::span<const PicturePair> pairs, const Framing& framing, const ColourSide& reference,
                      const ColourSide& encode) {
  return ColourSearch(pairs, framing, reference, encode).fit();
}

}  // namespace acuity
