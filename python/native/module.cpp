// acuity._native. Its Python side, in ../acuity, is the public interface, and _native.pyi has its types.
#include "acuity/version.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "input/address.h"
#include "values.h"

namespace acuity::python {
namespace {

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object exception = to_exception(error.kind(), error.what());
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
  }
}

int run_as_command(const nb::list& arguments) {
  const int code = run_command(from_list_of_bytes(arguments));
  pass_on_caught_signal();
  return code;
}

nb::list device_tuples() {
  std::vector<BackendInfo> backends;
  {
    const nb::gil_scoped_release unlocked;
    backends = list_backends();
  }
  nb::list devices;
  for (const BackendInfo& backend : backends) {
    for (const DeviceInfo& device : backend.devices) {
      if (!device.problem.empty()) continue;
      devices.append(nb::make_tuple(to_text(to_string(device.backend)), device.index, to_text(device.name),
                                    device.software));
    }
  }
  return devices;
}

}  // namespace
}  // namespace acuity::python

NB_MODULE(_native, module) {  // NOLINT: nanobind's own names and parameters
  using namespace acuity::python;
  // A daemon thread or a kept traceback may hold a result until the end, which is no fault.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  module.attr("version") = to_text(acuity::version());
  module.def("run_command", run_as_command);
  module.def("redacted", [](const nb::str& text) { return to_text(acuity::redacted(text.c_str())); });
  module.def("devices", device_tuples);
  bind_request(module);
  bind_scores(module);
  bind_files(module);
  bind_scorer(module);
  bind_encoding(module);
}
