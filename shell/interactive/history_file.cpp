#include "shell/interactive/history_file.h"

#include <fcntl.h>

#include <cerrno>
#include <utility>

#include "shell/base/text.h"
#include "shell/sys/account.h"
#include "shell/sys/files.h"
#include "shell/sys/process.h"

namespace simi::interactive {
namespace {

// The size of an open file. Only a regular one can hold a history, so any other counts as out of reach.
Result<int64_t> size_of(const Result<sys::Fd>& file) {
  SIMI_TRY(file);
  sys::FileStatus status;
  SIMI_TRY(sys::get_status((*file).get(), status));
  if (!S_ISREG(status.st_mode)) return Error{ENXIO};
  return status.st_size;
}

Result<> append_text(const char* path, int flags, std::string_view lead, std::string_view text) {
  const Result<sys::Fd> file = sys::create_private(path, flags);
  const Result<int64_t> size = size_of(file);
  SIMI_TRY(size);
  return sys::write_all((*file).get(), join({*size == 0 ? kHistoryHeader : lead, text}));
}

}  // namespace

Result<> HistoryFile::follow(std::string_view name, std::string_view directory, long limit,
                             History& history) {
  if (name == name_) return {};
  name_ = name;
  path_ = name.empty() || name[0] == '/' ? name_ : join({directory, "/", name});
  return name.empty() ? Result<>() : give_up_after(load(limit, history));
}

Result<> HistoryFile::load(long limit, History& history) {
  const Result<sys::Fd> file = sys::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
  SIMI_TRY(size_of(file));
  Buffer text;
  SIMI_TRY(sys::read_to_end((*file).get(), text));
  lacks_newline_ = !text.view().ends_with('\n');
  const long first = history.end();
  if (!history.load(text.view())) {
    return error("the history file has a newer format; it is neither read nor written");
  }
  if (history.end() - first - limit > limit) replace(history, history.end() - limit);
  return {};
}

Result<> HistoryFile::give_up_after(const Result<>& result) {
  if (result) return {};
  for (const int out_of_reach : {ENOENT, ENOTDIR, EISDIR, ENXIO, EACCES, EPERM, EROFS}) {
    if (result.error().code() == out_of_reach) return {};
  }
  path_.clear();
  return error(name_, result.error());
}

// Through a new file, so that a full disk loses nothing. That would undo a link or change an owner.
// If it fails, the file merely stays long.
void HistoryFile::replace(const History& history, long first) const {
  const char* const path = path_.c_str();
  sys::FileStatus status;
  if (!sys::get_status(path, status, false) || !S_ISREG(status.st_mode)) return;
  if (status.st_uid != sys::effective_user()) return;
  const std::string draft = join({path_, Decimal(sys::real_time())});
  if (!append_text(draft.c_str(), O_EXCL, "", history.stored(first)) ||
      !sys::rename_file(draft.c_str(), path)) {
    (void)sys::remove_file(draft.c_str());
  }
}

Result<> HistoryFile::append_newest(const History& history) {
  if (path_.empty()) return {};
  const std::string_view lead = std::exchange(lacks_newline_, false) ? "\n" : "";
  return give_up_after(append_text(path_.c_str(), O_APPEND, lead, history.stored(history.end() - 1)));
}

}  // namespace simi::interactive
