// One encode's scores, and their logs.
#include <nanobind/ndarray.h>

#include <memory>

#include "logs/jsonl_writer.h"
#include "logs/log_description.h"
#include "logs/saved_log.h"
#include "results/findings.h"
#include "results/merge.h"
#include "results/run_statistics.h"
#include "run/comparison.h"
#include "values.h"

namespace acuity::python {
namespace {

template <class Value>
nb::object to_numpy(std::vector<Value> values) {
  using Vector = std::vector<Value>;
  values.reserve(1);  // so that an empty array has an address too
  auto* const kept = new Vector(std::move(values));
  const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<Vector*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, Value>(kept->data(), {kept->size()}, owner));
}

nb::object frame_numbers(const RunResult& result) {
  std::vector<std::int64_t> frames(result.scores.rows());
  for (std::int64_t row = 0; row < std::ssize(frames); ++row) frames[row] = result.scores.frame(row);
  return to_numpy(std::move(frames));
}

nb::tuple pooled(const RunResult& result, std::size_t column) {
  const Pooled pool = result.scores.metrics().at(column).pool.result();
  return nb::make_tuple(pool.min, pool.max, pool.mean, pool.harmonic_mean);
}

nb::dict aggregates(const RunResult& result) {
  nb::dict values;
  for (const Aggregate& aggregate : result.aggregates) values[to_text(aggregate.name)] = aggregate.value;
  return values;
}

nb::list headlines(const RunResult& result) {
  nb::list columns;
  for (const std::size_t column : headline_columns(result.scores, model_names(result)))
    columns.append(column);
  return columns;
}

nb::object failure(const RunResult& result) {
  return result.failure ? to_exception(result.failure_kind, *result.failure) : nb::none();
}

// A copy, since other threads may read the result while this one has let go of the GIL.
void save(RunResult result, const nb::bytes& path, int digits) {
  const std::string name = from_bytes(path);
  const nb::gil_scoped_release unlocked;
  add_statistics(result, {});
  save_log(result, name, std::nullopt, digits > 0 ? Precision(digits) : std::nullopt);
}

nb::bytes as_jsonl(const RunResult& result) {
  std::string text;
  {
    const nb::gil_scoped_release unlocked;
    write_jsonl(std::span(&result, 1), [&text](std::string_view piece) { text += piece; });
  }
  return nb::bytes(text.data(), text.size());
}

RunResult judged(RunResult result, const ComparisonRequest& request) {
  const nb::gil_scoped_release unlocked;
  if (result.description && result.description->allowed != request.checks.allowed) {
    result.description->allowed = request.checks.allowed;
    settle_warnings(result);
  }
  add_checks(result, request.checks, frame_rate_of(result, request.statistics));
  return result;
}

template <class Read>
nb::list listed(Read read) {
  std::vector<RunResult> results;
  {
    const nb::gil_scoped_release unlocked;
    results = read();
  }
  nb::list list;
  for (RunResult& result : results) list.append(nb::cast(std::move(result)));
  return list;
}

nb::list parse_scores(const nb::bytes& text) {
  return listed([bytes = from_bytes(text)]() mutable { return parse_log(std::move(bytes), "a result"); });
}

nb::list read_scores(const nb::bytes& path) {
  return listed([name = from_bytes(path)] { return read_log(name); });
}

// A `failure` that is not empty tells why there are no later pieces.
RunResult merge_scores(const nb::list& scores, const nb::bytes& failure) {
  std::vector<Piece> pieces;
  for (const nb::handle piece : scores)
    pieces.push_back({"part " + std::to_string(pieces.size() + 1), &nb::cast<const RunResult&>(piece)});
  const std::string reason = from_bytes(failure);
  const nb::gil_scoped_release unlocked;
  RunResult merged = merge_results(pieces);
  if (!reason.empty()) merged.failure = reason;
  return merged;
}

}  // namespace

void bind_scores(nb::module_& module) {
  using Self = const RunResult&;
  nb::class_<RunResult>(module, "Scores")
      .def("names", [](Self self) { return to_texts(self.scores.names()); })
      .def("rows", [](Self self) { return self.scores.rows(); })
      .def("frames", frame_numbers)
      .def("column", [](Self self, std::size_t column) { return to_numpy(self.scores.column(column)); })
      .def("pooled", pooled)
      .def("percentile",
           [](Self self, std::size_t column, double percent) {
             return Distribution(self.scores.column(column)).percentile(percent);
           })
      .def("stddev",
           [](Self self, std::size_t column) { return Distribution(self.scores.column(column)).stddev(); })
      .def("aggregates", aggregates)
      .def("headlines", headlines)
      .def("fps", [](Self self) { return self.fps; })
      .def("details",
           [](Self self) { return to_text("{" + description_as_json(self) + outcome_as_json(self) + "}"); })
      .def("failure", failure)
      .def("breaks_off", breaks_off)
      .def("judged", judged)
      .def("save", save)
      .def("as_jsonl", as_jsonl);
  module.def("parse_scores", parse_scores);
  module.def("read_scores", read_scores);
  module.def("merge_scores", merge_scores);
}

}  // namespace acuity::python
