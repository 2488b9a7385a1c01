#include "logs/log_tree.h"

#include <fmt/format.h>

#include <cmath>

#include "logs/log_text.h"

namespace acuity {

LogNode LogNode::operator[](const char* key) const {
  static const LogTree missing;
  if (*this && !tree_->is_object()) throw refusal("an object");
  const auto found = tree_->find(key);
  return LogNode(found != tree_->end() ? *found : missing, key);
}

std::vector<LogNode> LogNode::list(const char* key, std::string_view item) const {
  std::vector<LogNode> all;
  for (const auto& [name, part] : members()) {
    if (part.tree_->is_array() && name == key) {
      for (const LogTree& each : *part.tree_) all.emplace_back(each, name);
    } else if (part && name == item) {
      all.push_back(part);
    } else if (part && name == key) {
      throw part.refusal("a list");
    }
  }
  return all;
}

std::vector<std::pair<std::string_view, LogNode>> LogNode::members() const {
  std::vector<std::pair<std::string_view, LogNode>> all;
  if (!*this) return all;
  if (!tree_->is_object()) throw refusal("an object");
  for (const auto& [key, value] : tree_->get_ref<const LogTree::object_t&>())
    all.emplace_back(key, LogNode(value, key));
  return all;
}

std::string LogNode::text() const {
  if (tree_->is_object() && tree_->empty()) return {};  // an empty element
  if (tree_->is_structured()) throw refusal("text");
  return tree_->is_string() ? tree_->get<std::string>() : *this ? tree_->dump() : "";
}

double LogNode::number() const {
  if (!*this) return NAN;
  if (tree_->is_number()) return tree_->get<double>();
  const auto value = tree_->is_string() ? parse_number(tree_->get_ref<const std::string&>()) : std::nullopt;
  if (!value) throw refusal("a number");
  return *value;
}

std::int64_t LogNode::integer(std::int64_t least, std::int64_t most) const {
  const double value = number();
  if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most)) ||
      value != std::trunc(value)) {
    throw refusal(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(value);
}

int LogNode::choice(std::initializer_list<std::string_view> words) const {
  const auto* const word = std::ranges::find(words, text());
  if (word == words.end()) throw refusal(fmt::format("one of {}", fmt::join(words, ", ")));
  return static_cast<int>(word - words.begin());
}

Error LogNode::refusal(std::string_view wanted) const {
  if (!*this) return malformed_log(fmt::format("{} is missing", excerpt(key_)));
  return malformed_log(fmt::format("{} must be {}{}", excerpt(key_), wanted,
                                   tree_->is_structured() ? "" : ", not " + excerpt(text())));
}

void TreeBuilder::open(std::string key, bool is_list) {
  constexpr std::size_t kDeepestNesting = 32;
  if (open_.size() > kDeepestNesting) throw malformed_log("it is nested too deeply");
  open_.push_back({is_open() && open_.back().is_list ? open_.back().key : std::move(key), is_list, room_});
}

void TreeBuilder::add(std::string key, LogTree value) {
  if (open_.empty()) {
    root_ = std::move(value);
    return;
  }
  auto& [parent, is_list, room_before, members] = open_.back();
  if (is_list) key = parent;
  if (is_in_frames()) return take_frame_(key, LogNode(value, key));
  const bool is_row = value.is_string() && (key == "rows" || key == "row" || key == "sums" || key == "sum" ||
                                            key == "pictures" || key == "picture");
  if (is_row && !members.empty() && members.back().first == key && members.back().second.is_string()) {
    (members.back().second.get_ref<std::string&>() += '\n') += value.get_ref<std::string&>();
  } else {
    if (room_-- == 0) throw malformed_log("it has more than a million values outside its frames");
    members.emplace_back(std::move(key), std::move(value));
  }
}

void TreeBuilder::close(std::string_view text) {
  Level level = std::move(open_.back());
  open_.pop_back();
  LogTree tree = level.is_list ? LogTree::array() : LogTree::object();
  if (level.is_list) {
    for (auto& member : level.members) tree.push_back(std::move(member.second));
  } else if (level.members.empty() && !text.empty()) {
    tree = text;
  } else {
    tree = LogTree::object_t(std::make_move_iterator(level.members.begin()),
                             std::make_move_iterator(level.members.end()));
  }
  if (is_in_frames()) room_ = level.room_before;
  add(std::move(level.key), std::move(tree));
}

}  // namespace acuity
