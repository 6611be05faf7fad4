#include "shell/interactive/history.h"

#include "shell/syntax/source.h"

namespace simi::interactive {

bool History::add(std::string_view command) {
  // A leading tab would read back from the file as a continuation.
  while (command.starts_with('\t') || command.starts_with('\n')) command.remove_prefix(1);
  while (command.ends_with('\n')) command.remove_suffix(1);
  if (command.find_first_not_of(' ') == std::string_view::npos) return false;
  if (!commands_.empty() && commands_.back() == command) return false;
  commands_.emplace_back(command);
  return true;
}

void History::forget_from(long number) {
  while (end() > number && !commands_.empty()) commands_.pop_back();
}

void History::keep_newest(long count) {
  const long excess = end() - first_ - count;
  if (excess <= 0) return;
  commands_.erase(commands_.begin(), commands_.begin() + excess);
  first_ += excess;
}

bool History::load(std::string_view file) {
  std::string command;
  bool is_first = true;
  if (file.starts_with(kByteOrderMark)) file.remove_prefix(kByteOrderMark.size());
  for (size_t next = 0; next <= file.size(); ++next) {
    const char byte = next < file.size() ? file[next] : '\n';
    const char following = next + 1 < file.size() ? file[next + 1] : '\n';
    if (byte == '\0' || (byte == '\r' && following == '\n')) continue;
    command += byte;
    if (byte != '\n') continue;
    if (following == '\t') {
      ++next;
      continue;
    }
    if (!is_first || !command.starts_with("#simi-history ")) {
      add(command);
    } else if (command != kHistoryHeader) {
      return false;
    }
    is_first = false;
    command.clear();
  }
  return true;
}

std::string History::stored(long number) const {
  std::string file;
  for (; number < end(); ++number) {
    for (const char byte : (*this)[number]) {
      file += byte;
      if (byte == '\n') file += '\t';
    }
    file += '\n';
  }
  return file;
}

}  // namespace simi::interactive
