#include "values.h"

namespace acuity::python {
namespace {

const char* exception_name(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::usage:
      return "UsageError";
    case ErrorKind::option:
      return "OptionError";
    case ErrorKind::model:
      return "ModelError";
    case ErrorKind::input:
      return "InputError";
    case ErrorKind::broken_input:
      return "BrokenInputError";
    case ErrorKind::unsupported:
      return "UnsupportedError";
    case ErrorKind::device:
      return "DeviceError";
    case ErrorKind::output:
      return "OutputError";
  }
  return "AcuityError";
}

}  // namespace

nb::str to_text(std::string_view bytes) {
  PyObject* const text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

nb::list to_texts(const std::vector<std::string>& strings) {
  nb::list texts;
  for (const std::string& string : strings) texts.append(to_text(string));
  return texts;
}

std::string from_bytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<std::string> from_list_of_bytes(const nb::list& list) {
  std::vector<std::string> strings;
  for (const nb::handle item : list) strings.push_back(from_bytes(nb::cast<nb::bytes>(item)));
  return strings;
}

nb::object to_exception(ErrorKind kind, std::string_view message) {
  return nb::module_::import_("acuity.errors").attr(exception_name(kind))(to_text(message));
}

}  // namespace acuity::python
