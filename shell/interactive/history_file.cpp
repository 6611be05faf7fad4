#include "shell/interactive/history_file.h"

#include <fcntl.h>

#include "shell/base/text.h"
#include "shell/sys/files.h"
#include "shell/sys/process.h"
#include "shell/sys/user.h"

namespace simi::interactive {
namespace {

bool is_regular(Result<sys::Fd>& file, sys::FileStatus& status) {
  return file && sys::get_status(file->get(), status) && S_ISREG(status.st_mode);
}

bool append_commands(const char* path, int flags, const char* lead, const History& history, long first) {
  Result<sys::Fd> file = sys::create_private(path, flags);
  sys::FileStatus status;
  if (!is_regular(file, status)) return false;
  Text text;
  text.append(status.st_size == 0 ? kHistoryHeader.data() : lead);
  history.store(first, text);
  return static_cast<bool>(sys::write_all(file->get(), text.view()));
}

}  // namespace

[[gnu::noinline]] Result<> HistoryFile::follow(std::string_view name, std::string_view directory, long limit,
                                               History& history) {
  if (name == name_.view()) return {};
  name_.assign(name);
  path_.assign(name);
  if (name.empty()) return {};
  if (name[0] != '/') {
    path_.replace(0, 0, "/");
    path_.replace(0, 0, directory);
  }

  Result<sys::Fd> file = sys::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
  sys::FileStatus status;
  Buffer text;
  if (!is_regular(file, status) || !sys::read_to_end(file->get(), text)) return {};
  lacks_newline_ = !text.view().ends_with('\n');
  const long first = history.end();
  if (!history.load(text.view())) {
    path_.clear();
    return error(name, "the history file has a newer format; it is neither read nor written");
  }
  if (history.end() - first > 2 * limit) replace(history, history.end() - limit);
  return {};
}

// Through a new file, so that a full disk loses nothing. That would undo a link or change an owner.
void HistoryFile::replace(const History& history, long first) const {
  const char* const path = path_.c_str();
  sys::FileStatus status;
  if (!sys::get_status(path, status, false) || !S_ISREG(status.st_mode)) return;
  if (status.st_uid != sys::effective_user()) return;
  Text draft;
  draft.assign(path_);
  draft.append(Decimal(sys::real_time()));
  if (!append_commands(draft.c_str(), O_EXCL, "", history, first) || !sys::rename_file(draft.c_str(), path)) {
    sys::remove_file(draft.c_str());
  }
}

void HistoryFile::append_newest(const History& history) {
  if (path_.empty()) return;
  const char* const lead = std::exchange(lacks_newline_, false) ? "\n" : "";
  append_commands(path_.c_str(), O_APPEND, lead, history, history.end() - 1);
}

}  // namespace simi::interactive
