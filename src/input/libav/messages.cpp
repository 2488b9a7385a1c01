#include "input/libav/messages.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <set>
#include <utility>

#include "input/address.h"

namespace acuity::libav {
namespace {

// Every error is damage, except these. They are about data beside the pictures, or about dropping a picture
// from before an open GOP, which the decoder never had.
constexpr std::array kHarmlessErrors{"SEI", "APP fields", "EXIF", "mmco: unref short failure",
                                     "number of reference frames"};

struct Registry {
  std::mutex mutex;
  std::set<const void*> listeners;
};

// Never destroyed, since FFmpeg may still log while the process ends.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

thread_local Messages* demuxer_listener = nullptr;

void add_error(Messages& messages, bool about_data, const char* pattern, va_list arguments) {
  std::array<char, 8192> line{};  // twice FFmpeg's longest address, so none is cut before its @
  std::vsnprintf(line.data(), line.size(), pattern, arguments);
  constexpr std::size_t kMostShown = 255;
  std::string text = redacted(line.data()).substr(0, kMostShown);
  text.erase(text.find_last_not_of(" .\n") + 1);
  const auto is_said = [form = std::string_view(pattern)](const char* words) {
    return form.find(words) != std::string_view::npos;
  };
  messages.add_error(text, about_data && std::ranges::none_of(kHarmlessErrors, is_said));
}

void on_message(void* context, int level, const char* pattern, va_list arguments) {
  // Four kinds of damage are told below the level of errors. The flag that concealment sets on a picture is
  // lost where another thread has already taken that picture for output.
  const std::string_view form = pattern;
  const bool error = level <= AV_LOG_ERROR || form.starts_with("concealing ") ||
                     form.starts_with("Failed to open segment") || form.starts_with("Error parsing NAL unit");
  if (context == nullptr || (!error && !form.starts_with("Frame num gap"))) return;
  const AVClass* const kind = *static_cast<const AVClass**>(context);
  if (kind == avcodec_get_class()) {
    auto* const messages = static_cast<Messages*>(static_cast<AVCodecContext*>(context)->opaque);
    const std::scoped_lock lock(registry().mutex);
    if (!registry().listeners.contains(messages)) return;
    error ? add_error(*messages, true, pattern, arguments) : messages->add_lost_reference();
  } else if (error && kind != nullptr && demuxer_listener != nullptr) {
    // Other protocols complain of connections that are then made anew.
    const bool about_data =
        kind == avformat_get_class() ||
        (kind->item_name != nullptr && std::string_view(kind->item_name(context)).starts_with("http"));
    add_error(*demuxer_listener, about_data, pattern, arguments);
  }
}

}  // namespace

Messages::Messages(Messages* common) : common_(common) {
  const std::scoped_lock lock(registry().mutex);
  registry().listeners.insert(this);
}

Messages::~Messages() {
  const std::scoped_lock lock(registry().mutex);
  registry().listeners.erase(this);
}

void Messages::add_error(const std::string& text, bool tells_of_damage) {
  if (common_ != nullptr) common_->add_error(text, tells_of_damage);
  const std::scoped_lock lock(mutex_);
  last_error_ = text;
  if (tells_of_damage && damage_.empty()) damage_ = text;
}

void Messages::add_lost_reference() {
  if (common_ != nullptr) common_->add_lost_reference();
  const std::scoped_lock lock(mutex_);
  lost_reference_ = true;
}

void Messages::clear() {
  const std::scoped_lock lock(mutex_);
  damage_.clear();
  last_error_.clear();
  lost_reference_ = false;
}

void Messages::hold(Owned<AVFrame> picture) {
  const std::scoped_lock lock(mutex_);
  if (common_ != nullptr) pictures_.push_back(std::move(picture));
}

bool Messages::holds(const AVFrame& picture) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      pictures_, [&](const auto& held) { return held->buf[0]->buffer == picture.buf[0]->buffer; });
}

std::vector<Owned<AVFrame>> Messages::take_pictures() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(pictures_, {});
}

std::string Messages::damage() const {
  const std::scoped_lock lock(mutex_);
  return damage_;
}

bool Messages::lost_reference() const {
  const std::scoped_lock lock(mutex_);
  return lost_reference_;
}

std::string Messages::explain(int code) const {
  const std::scoped_lock lock(mutex_);
  return last_error_.empty() ? meaning_of(code) : last_error_;
}

Listening::Listening(Messages& messages) { demuxer_listener = &messages; }

Listening::~Listening() { demuxer_listener = nullptr; }

std::string meaning_of(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

void capture_messages() { av_log_set_callback(on_message); }

}  // namespace acuity::libav
