// A support vector regression, read from LIBSVM's text format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace acuity::model {

inline constexpr std::size_t kMaxInputs = 64;

struct Svr {
  enum class Kernel { linear, polynomial, rbf, sigmoid };

  // Vectors stay sparse, as in the file, so that memory is bounded by the file's size.
  struct SupportVector {
    double coefficient = 0;
    std::uint64_t present = 0;  // bit i: `components` holds component i; otherwise it is 0
  };

  Kernel kernel = Kernel::rbf;
  int degree = 0;
  double gamma = 0;
  double coef0 = 0;
  double rho = 0;
  std::vector<SupportVector> vectors;
  std::vector<double> components;  // of all vectors, in order

  [[nodiscard]] double evaluate(std::span<const double> x) const;
};

// `dimensions` is 1..kMaxInputs. Throws ErrorKind::model.
[[nodiscard]] Svr parse_libsvm(std::string_view text, std::size_t dimensions);

}  // namespace acuity::model
