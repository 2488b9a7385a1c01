// A log's contents as a tree, which JSON and XML share. In a tree from XML, an element that repeats is a key
// that repeats.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "acuity/error.h"
#include "logs/score_collector.h"

namespace acuity {

using LogTree = nlohmann::ordered_json;

// A part of a log that may be missing. Numbers and flags may be text, as they are in XML. A value of the
// wrong kind throws malformed_log(), with its key.
class LogNode {
 public:
  explicit LogNode(const LogTree& tree, std::string_view key = "the top") : tree_(&tree), key_(key) {}

  explicit operator bool() const { return !tree_->is_null(); }
  [[nodiscard]] LogNode operator[](const char* key) const;
  // These three are empty for a missing part. A list is JSON's under `key`, or XML's elements named `item`.
  [[nodiscard]] std::vector<LogNode> list(const char* key, std::string_view item) const;
  [[nodiscard]] std::vector<std::pair<std::string_view, LogNode>> members() const;
  [[nodiscard]] std::string text() const;
  // NaN for a missing part.
  [[nodiscard]] double number() const;
  // The part must be there.
  [[nodiscard]] std::int64_t integer(std::int64_t least = 0, std::int64_t most = kMostFrames) const;
  // The place of the text among `words`.
  [[nodiscard]] int choice(std::initializer_list<std::string_view> words) const;

  [[nodiscard]] Error refusal(std::string_view wanted) const;

 private:
  const LogTree* tree_;
  std::string_view key_;
};

// Takes a parser's events. A film's frames would not fit in memory as a tree, so each goes to `take_frame` as
// soon as it is whole, and the rows of a piece are joined as the lines of one text.
class TreeBuilder {
 public:
  using FrameTaker = std::function<void(std::string_view key, const LogNode& frame)>;
  // How many values a log may have outside its frames and rows. Each takes up to 150 bytes of memory.
  [[nodiscard]] static std::size_t room_for(std::string_view log) { return 1'000'000 + log.size() / 100; }
  explicit TreeBuilder(std::size_t room = room_for(""), FrameTaker take_frame = {})
      : room_(room), take_frame_(std::move(take_frame)) {}

  // The items of a list take its key.
  void open(std::string key, bool is_list);
  void add(std::string key, LogTree value);
  // `text` becomes the value of a part that has no members.
  void close(std::string_view text = {});
  [[nodiscard]] bool is_open() const { return !open_.empty(); }
  [[nodiscard]] std::size_t room() const { return room_; }
  [[nodiscard]] LogNode root() const { return LogNode(root_); }

 private:
  struct Level {
    std::string key;
    bool is_list;
    std::size_t room_before;
    std::vector<std::pair<std::string, LogTree>> members;  // a LogTree would search them for each new key
  };

  [[nodiscard]] bool is_in_frames() const {
    return take_frame_ && open_.size() == 2 && open_.back().key == "frames";
  }

  std::size_t room_;
  FrameTaker take_frame_;
  std::vector<Level> open_;
  LogTree root_;
};

}  // namespace acuity
