// Reads LIBSVM's text format: lines of "key value", the line "SV", then a line for each support vector.
#include <algorithm>
#include <cmath>
#include <optional>

#include "core/text.h"
#include "model/model_json.h"

namespace acuity::model {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Empty at the end of the line.
std::string_view take_word(std::string_view& line) {
  const auto* const start = std::find_if_not(line.data(), line.data() + line.size(), is_blank);
  const auto* const end = std::find_if(start, line.data() + line.size(), is_blank);
  line.remove_prefix(end - line.data());
  return {start, end};
}

template <typename Number>
Number parse_number(std::string_view word, std::string_view what) {
  const std::string_view digits = word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
  const std::optional<Number> number = parse_exactly<Number>(digits);
  if (number && std::isfinite(*number)) return *number;
  malformed("the LIBSVM text has '{}' where {} should be", excerpt(word), what);
}

Svr::Kernel parse_kernel(std::string_view name) {
  if (name == "linear") return Svr::Kernel::linear;
  if (name == "polynomial") return Svr::Kernel::polynomial;
  if (name == "rbf") return Svr::Kernel::rbf;
  if (name == "sigmoid") return Svr::Kernel::sigmoid;
  malformed("kernel_type is '{}'; it must be linear, polynomial, rbf or sigmoid", excerpt(name));
}

struct Header {
  std::optional<std::string_view> svm_type;
  std::optional<Svr::Kernel> kernel;
  std::optional<int> degree;
  std::optional<double> gamma;
  std::optional<double> coef0;
  std::optional<double> rho;
  std::optional<std::size_t> total_sv;
};

// Leaves `text` at the first support vector.
Header take_header(std::string_view& text) {
  Header header;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string_view key = take_word(line);
    const std::string_view value = take_word(line);
    if (key == "SV") return header;
    if (key == "svm_type") {
      header.svm_type = value;
    } else if (key == "kernel_type") {
      header.kernel = parse_kernel(value);
    } else if (key == "degree") {
      header.degree = parse_number<int>(value, "the value of degree");
    } else if (key == "gamma") {
      header.gamma = parse_number<double>(value, "the value of gamma");
    } else if (key == "coef0") {
      header.coef0 = parse_number<double>(value, "the value of coef0");
    } else if (key == "rho") {
      header.rho = parse_number<double>(value, "the value of rho");
    } else if (key == "total_sv") {
      header.total_sv = parse_number<std::size_t>(value, "the value of total_sv");
    } else {
      const bool no_part_of_regression =
          key == "nr_class" || key == "label" || key == "probA" || key == "probB" || key == "nr_sv";
      if (!key.empty() && !no_part_of_regression) {
        malformed("the LIBSVM header has the unknown word '{}'", excerpt(key));
      }
    }
  }
  malformed("the LIBSVM text has no line 'SV'");
}

template <typename Value>
Value required(const std::optional<Value>& value, std::string_view key) {
  if (!value) malformed("the LIBSVM header lacks {}", key);
  return *value;
}

void append_vector(Svr& svr, std::string_view coefficient, std::string_view rest, std::size_t dimensions) {
  Svr::SupportVector vector{.coefficient = parse_number<double>(coefficient, "a coefficient")};
  std::size_t previous = 0;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos) {
      malformed("the LIBSVM text has '{}' where index:value should be", excerpt(word));
    }
    const auto index = parse_number<std::size_t>(word.substr(0, colon), "an index");
    if (index <= previous || index > dimensions) {
      malformed(
          "support vector {} has the index {}; indices must ascend from 1 to at most {}, the feature count",
          svr.vectors.size() + 1, index, dimensions);
    }
    previous = index;
    vector.present |= std::uint64_t{1} << (index - 1);
    svr.components.push_back(parse_number<double>(word.substr(colon + 1), "a component"));
  }
  svr.vectors.push_back(vector);
}

}  // namespace

Svr parse_libsvm(std::string_view text, std::size_t dimensions) {
  const Header header = take_header(text);
  const std::string_view type = required(header.svm_type, "svm_type");
  if (type != "nu_svr" && type != "epsilon_svr") {
    malformed("svm_type is '{}'; a score needs a regression, nu_svr or epsilon_svr", excerpt(type));
  }

  Svr svr;
  svr.kernel = required(header.kernel, "kernel_type");
  svr.rho = required(header.rho, "rho");
  svr.coef0 = header.coef0.value_or(0);
  if (svr.kernel != Svr::Kernel::linear) svr.gamma = required(header.gamma, "gamma");
  if (svr.kernel == Svr::Kernel::polynomial) svr.degree = required(header.degree, "degree");
  if (svr.degree < 0) malformed("degree is {}; it must not be negative", svr.degree);

  // Nothing is reserved for total_sv, which may be a lie.
  const std::size_t total = required(header.total_sv, "total_sv");
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string_view coefficient = take_word(line);
    if (!coefficient.empty()) append_vector(svr, coefficient, line, dimensions);
  }
  if (svr.vectors.size() != total) {
    malformed("total_sv is {}, but {} support vectors follow", total, svr.vectors.size());
  }
  return svr;
}

}  // namespace acuity::model
