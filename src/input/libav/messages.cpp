#include "input/libav/messages.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <set>

#include "input/libav/handles.h"

namespace acuity::libav {
namespace {

// Said by decoders that patch a picture up, and by demuxers that go on after a gap.
constexpr std::array kDamageWords{
    "concealing ",           "error while decoding MB",   "File ended prematurely", "partial file",
    "invalid as first byte", "exceeds containing master", "Failed to open segment"};

struct Registry {
  std::mutex mutex;
  std::set<const void*> listeners;
};

// Never destroyed, since FFmpeg may still log while the process ends.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void* opaque_of(void* context) {
  const AVClass* const kind = context != nullptr ? *static_cast<const AVClass**>(context) : nullptr;
  if (kind == avcodec_get_class()) return static_cast<AVCodecContext*>(context)->opaque;
  if (kind == avformat_get_class()) return static_cast<AVFormatContext*>(context)->opaque;
  return nullptr;
}

void on_message(void* context, int level, const char* pattern, va_list arguments) {
  if (level > AV_LOG_INFO) return;
  void* const opaque = opaque_of(context);
  const std::scoped_lock lock(registry().mutex);
  if (!registry().listeners.contains(opaque)) return;
  std::array<char, 256> line{};
  std::vsnprintf(line.data(), line.size(), pattern, arguments);
  std::string text = line.data();
  text.erase(text.find_last_not_of(" .\n") + 1);
  static_cast<Messages*>(opaque)->add(level, text);
}

}  // namespace

Messages::Messages() {
  const std::scoped_lock lock(registry().mutex);
  registry().listeners.insert(this);
}

Messages::~Messages() {
  const std::scoped_lock lock(registry().mutex);
  registry().listeners.erase(this);
}

void Messages::add(int level, const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (level <= AV_LOG_ERROR) last_error_ = text;
  const auto is_said = [&text](const char* words) { return text.find(words) != std::string::npos; };
  if (damage_.empty() && std::ranges::any_of(kDamageWords, is_said)) damage_ = text;
}

void Messages::clear() {
  const std::scoped_lock lock(mutex_);
  damage_.clear();
  last_error_.clear();
}

std::string Messages::damage() const {
  const std::scoped_lock lock(mutex_);
  return damage_;
}

std::string Messages::explain(int code) const {
  const std::scoped_lock lock(mutex_);
  if (!last_error_.empty()) return last_error_;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

void capture_messages() { av_log_set_callback(on_message); }

}  // namespace acuity::libav
