#include "shell/interactive/history.h"

#include "shell/syntax/source.h"

namespace simi::interactive {
namespace {

void release(std::string_view command) {
  ::operator delete(const_cast<char*>(command.data()), command.size() + 1);
}

}  // namespace

bool History::add(std::string_view command) {
  // A leading tab would read back from the file as a continuation.
  while (command.starts_with('\t') || command.starts_with('\n')) command.remove_prefix(1);
  while (command.ends_with('\n')) command.remove_suffix(1);
  if (command.find_first_not_of(' ') == std::string_view::npos) return false;
  if (!commands_.empty() && commands_.back() == command) return false;
  char* const copy = static_cast<char*>(::operator new(command.size() + 1));
  copy[command.copy(copy, command.size())] = '\0';
  commands_.push_back({copy, command.size()});
  return true;
}

void History::forget_from(long number) {
  for (; end() > number && !commands_.empty(); commands_.pop_back()) release(commands_.back());
}

void History::keep_newest(long count) {
  const long excess = end() - first_ - count;
  if (excess <= 0) return;
  for (long i = 0; i < excess; ++i) release(commands_[i]);
  commands_.erase(commands_.begin(), commands_.begin() + excess);
  first_ += excess;
}

bool History::load(std::string_view file) {
  Text command;
  bool is_first = true;
  if (file.starts_with(kByteOrderMark)) file.remove_prefix(kByteOrderMark.size());
  for (const char *next = file.data(), *end = next + file.size(); next <= end; ++next) {
    const char byte = next < end ? *next : '\n';
    const char following = next + 1 < end ? next[1] : '\n';
    if (byte == '\0' || (byte == '\r' && following == '\n')) continue;
    command.append(byte);
    if (byte != '\n') continue;
    if (following == '\t') {
      ++next;
      continue;
    }
    if (!is_first || !command.view().starts_with("#simi-history ")) {
      add(command.view());
    } else if (command.view() != kHistoryHeader) {
      return false;
    }
    is_first = false;
    command.clear();
  }
  return true;
}

void History::store(long number, Text& file) const {
  for (; number < end(); ++number) {
    for (const char* next = (*this)[number].data(); *next != '\0'; ++next) {
      file.append(*next);
      if (*next == '\n') file.append('\t');
    }
    file.append('\n');
  }
}

}  // namespace simi::interactive
