// Text and errors on their way between Python and the engine.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <vector>

#include "run/request.h"

namespace acuity::python {

namespace nb = nanobind;

// Messages hold file names, which need not be UTF-8. Other bytes are written as \xNN, as in logs.
[[nodiscard]] nb::str to_text(std::string_view bytes);
[[nodiscard]] nb::list to_texts(const std::vector<std::string>& strings);

[[nodiscard]] std::string from_bytes(const nb::bytes& bytes);
[[nodiscard]] std::vector<std::string> from_list_of_bytes(const nb::list& list);

// The exception of acuity.errors for this kind.
[[nodiscard]] nb::object to_exception(ErrorKind kind, std::string_view message);

// `options` are pairs of a flag's name and its text, of those that serve one of `uses`.
[[nodiscard]] Draft draft_of(const nb::list& options, std::initializer_list<unsigned> uses);

// Each adds its part of acuity._native.
void bind_request(nb::module_& module);
void bind_files(nb::module_& module);
void bind_scores(nb::module_& module);
void bind_scorer(nb::module_& module);
void bind_encoding(nb::module_& module);

}  // namespace acuity::python
