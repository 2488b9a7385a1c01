// Small made-up models, whose scores can be worked out on paper.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "acuity/error.h"
#include "acuity/model.h"

namespace acuity::test {

// Keys of model_dict with their JSON text. An empty text removes the key.
using Changes = std::map<std::string, std::string>;

// The JSON string for a LIBSVM text with ';' for line ends.
inline std::string svm(std::string_view lines) {
  std::string json = "\"";
  for (const char c : lines) json += c == ';' ? std::string("\\n") : std::string(1, c);
  return json + '"';
}

inline std::string linear_svm(const std::string& vector, const std::string& rho = "0") {
  return svm("svm_type nu_svr;kernel_type linear;total_sv 1;rho " + rho + ";SV;" + vector + " ;");
}

// Unchanged, it reads the features a and b, and its score is a.
inline std::string toy_json(Changes changes = {}) {
  changes.insert({{"model_type", R"("LIBSVMNUSVR")"},
                  {"norm_type", R"("none")"},
                  {"feature_names", R"(["a", "b"])"},
                  {"model", linear_svm("1 1:1")}});
  std::string dict;
  for (const auto& [key, value] : changes) {
    if (value.empty()) continue;
    dict.append(dict.empty() ? "\"" : ", \"").append(key).append("\": ").append(value);
  }
  return R"({"model_dict": {)" + dict + "}}";
}

inline Model toy(const Changes& changes = {}, const ModelSettings& settings = {}) {
  return Model::from_json(toy_json(changes), "toy", settings);
}

// The keys come in the order of a writer that sorts them as text: "0", "1", "10", "11", "2".
inline std::string collection_json(const std::vector<Changes>& entries) {
  std::map<std::string, std::string> sorted;
  for (Changes changes : entries) {
    changes.emplace("model_type", R"("BOOTSTRAP_LIBSVMNUSVR")");
    sorted.emplace(std::to_string(sorted.size()), toy_json(changes));
  }
  std::string json;
  for (const auto& [key, entry] : sorted) {
    json.append(json.empty() ? "{\"" : ", \"").append(key).append("\": ").append(entry);
  }
  return json + "}";
}

inline std::vector<double> predict_all(const Model& model, const std::vector<double>& features) {
  std::vector<double> scores(model.outputs().size());
  model.predict(features, scores);
  return scores;
}

inline double predict(const Model& model, const std::vector<double>& features) {
  return predict_all(model, features).front();
}

template <typename Action>
void expect_error(const Action& action, std::string_view cause, ErrorKind kind = ErrorKind::model) {
  try {
    static_cast<void>(action());
    ADD_FAILURE() << "no error, expected: " << cause;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind);
    EXPECT_NE(std::string_view(error.what()).find(cause), std::string_view::npos)
        << "got: " << error.what() << "\nexpected: " << cause;
  }
}

}  // namespace acuity::test
