// Makes requests of Python's keywords, by the command's table of flags.
#include <algorithm>

#include "run/flags.h"
#include "values.h"

namespace acuity::python {
namespace {

// The first of `files` is the reference.
ComparisonRequest make_request(const nb::list& options, const nb::list& files) {
  Draft draft = draft_of(options, {kFiles, kBdrate});
  draft.files = from_list_of_bytes(files);
  {
    const nb::gil_scoped_release unlocked;  // a master playlist is read here
    settle_run(draft);
  }
  draft.request.comparison.keep_rows = true;
  return std::move(draft.request.comparison);
}

// A path and a stream for each. An HLS master playlist stands for its variants.
nb::list encodes_of(const ComparisonRequest& request) {
  nb::list encodes;
  for (const InputRequest& encode : request.encodes) {
    const std::string path = encode.path.value_or("-");
    encodes.append(nb::make_tuple(nb::bytes(path.data(), path.size()),
                                  encode.stream ? nb::cast(*encode.stream) : nb::none()));
  }
  return encodes;
}

// By name: how Python must write the value, and whether arrays take the option too.
nb::dict option_table() {
  nb::dict table;
  for (const Flag* flag : flags_for(kFiles)) {
    const char* form = flag->type.list ? "list" : flag->type.lowest < 0 ? "signed" : "plain";
    table[to_text(flag->name)] = nb::make_tuple(flag->takes_value() ? form : "switch", flag->serves(kArrays));
  }
  return table;
}

}  // namespace

Draft draft_of(const nb::list& options, std::initializer_list<unsigned> uses) {
  std::vector<const Flag*> flags;
  for (const unsigned use : uses) std::ranges::copy(flags_for(use), std::back_inserter(flags));
  Draft draft;
  for (const nb::handle option : options) {
    const std::string name = nb::cast<nb::str>(option[0]).c_str();
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end()) throw Error(ErrorKind::usage, "there is no option '" + name + "' here");
    apply_flag(**flag, from_bytes(nb::cast<nb::bytes>(option[1])), draft);
  }
  return draft;
}

void bind_request(nb::module_& module) {
  nb::class_<ComparisonRequest>(module, "Request").def("encodes", encodes_of);
  module.def("make_request", make_request);
  module.attr("options") = option_table();
}

}  // namespace acuity::python
