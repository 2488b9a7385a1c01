// Walks a record's fields, either to write them into a tree or to read them from one, so that one
// `describe(Archive&, Record&)` names each key for all formats and both ways.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <type_traits>

#include "logs/log_tree.h"

namespace acuity {

// Writing changes no field. Reading leaves a field alone that the log lacks or has as null.
class Archive {
 public:
  Archive(LogTree& tree, bool xml) : tree_(&tree), node_(tree), xml_(xml) {}
  explicit Archive(const LogNode& node) : node_(node) {}

  [[nodiscard]] bool reading() const { return tree_ == nullptr; }
  [[nodiscard]] bool reads(const char* key) const { return reading() && node_[key]; }
  // For fields without which a log is refused.
  [[nodiscard]] Archive required() const {
    Archive strict = *this;
    strict.required_ = true;
    return strict;
  }

  // A flag, a whole number from `least` to `most`, a score, a text (null if empty), a map of texts, a record
  // that has a describe(), or an optional of any of those.
  template <class Field>
  void operator()(const char* key, Field& field, std::int64_t least = 0, std::int64_t most = kMostFrames) {
    if (std::optional<Archive> part = enter(key)) part->value(field, least, most);
  }

  // An enumeration or a flag, as one word for each of its values.
  template <class Field>
  void choice(const char* key, Field& field, std::initializer_list<std::string_view> words) {
    if (!reading()) (*tree_)[key] = words.begin()[static_cast<std::size_t>(field)];
    if (reading() && enter(key)) field = static_cast<Field>(node_[key].choice(words));
  }

  // What the log has in another form than the record: writes `shown`, or hands `take` what was read.
  template <class Shown, class Take>
  void derived(const char* key, Shown shown, Take take) {
    (*this)(key, shown);
    if (reads(key)) take(shown);
  }

  // In XML, each is an element named `item`.
  template <class Item>
  void list(const char* key, const char* item, std::vector<Item>& items, std::int64_t least = 0,
            std::int64_t most = kMostFrames) {
    if (reading()) {
      items.clear();
      for (const LogNode& each : node_.list(key, item))
        Archive(each).value(items.emplace_back(), least, most);
      return;
    }
    LogTree& list = (*tree_)[xml_ ? item : key] = LogTree::array();
    for (Item& each : items) Archive(list.emplace_back(""), xml_).value(each, least, most, false);
  }

  // A text that XML has as an element, not as an attribute.
  void element(const char* key, std::optional<std::string>& text) {
    (*this)(key, text);
    if (xml_ && text) (*tree_)[key] = LogTree::array({*text});
  }

  // Keys that stand together under `key`, though they are no record: `fields` takes their Archive.
  template <class Fields>
  void group(const char* key, Fields fields) {
    if (std::optional<Archive> part = enter(key)) fields(*part);
  }

  // A value that was read and makes no sense.
  [[nodiscard]] Error refusal(const char* key, std::string_view wanted) const {
    return node_[key].refusal(wanted);
  }

 private:
  std::optional<Archive> enter(const char* key) {
    if (!reading()) return Archive((*tree_)[key], xml_);
    if (required_ && !node_[key]) throw refusal(key, "there");
    return node_[key] ? std::optional(Archive(node_[key])) : std::nullopt;
  }

  template <class Field>
  void value(std::optional<Field>& field, std::int64_t least, std::int64_t most) {
    if (reading()) field.emplace();
    if (field) value(*field, least, most, false);
  }

  template <class Field>
  void value(Field& field, std::int64_t least, std::int64_t most, bool empty_is_null = true) {
    if constexpr (std::is_same_v<Field, std::string>) {
      if (reading()) field = node_.text();
      if (!reading() && !(empty_is_null && field.empty())) *tree_ = field;
    } else if constexpr (requires { typename Field::mapped_type; }) {
      if (!reading()) *tree_ = field;
      if (!reading()) return;
      for (const auto& [name, text] : node_.members()) field[std::string(name)] = text.text();
    } else if constexpr (std::is_class_v<Field>) {
      if (!reading()) *tree_ = LogTree::object();
      describe(*this, field);
    } else if (!reading()) {
      *tree_ = field;
    } else if constexpr (std::is_same_v<Field, bool>) {
      field = node_.choice({"false", "true"}) == 1;
    } else if constexpr (std::is_floating_point_v<Field>) {
      field = node_.number();
    } else {
      field = static_cast<Field>(
          node_.integer(least, std::min<std::uint64_t>(most, std::numeric_limits<Field>::max())));
    }
  }

  LogTree* tree_ = nullptr;  // which is written
  LogNode node_;
  bool xml_ = false;
  bool required_ = false;
};

}  // namespace acuity
