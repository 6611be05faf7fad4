#include "shell/exec/redirection.h"

#include <fcntl.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/shell.h"
#include "shell/exec/subshell.h"
#include "shell/sys/files.h"
#include "shell/sys/record_reader.h"

namespace simi {
namespace {

using enum RedirectionKind;

// Under `set -C` only what is no regular file may exist already.
Result<sys::Fd> open_without_clobbering(const char* path) {
  sys::FileStatus status;
  const bool is_special = sys::get_status(path, status) && !S_ISREG(status.st_mode);
  Result<sys::Fd> file = sys::open(path, is_special ? O_WRONLY : O_WRONLY | O_CREAT | O_EXCL);
  if (file && is_special && sys::get_status(file->get(), status) && S_ISREG(status.st_mode)) {
    return Error{EEXIST};
  }
  return file;
}

// A subshell without a process can redirect only what cannot block or reach the descriptors that it lacks.
Result<> require_process_for(Shell& shell, const Redirection& redirection, std::string_view target) {
  const Subshell* subshell = shell.light_subshell;
  if (!subshell) return {};
  bool is_safe = redirection.kind == kHereDocument || target == "/dev/null";
  if (redirection.kind == kDuplicateInput || redirection.kind == kDuplicateOutput) {
    const std::optional<int> source = parse_count(target);
    is_safe = source ? !subshell->lacks(*source) : target == "-";
  }
  return is_safe && !subshell->lacks(redirection.fd) ? Result<>() : shell.require_process();
}

}  // namespace

Result<sys::Fd> open_redirected(const Shell& shell, RedirectionKind kind, std::string_view path) {
  const int flags = kind == kInput       ? O_RDONLY
                    : kind == kReadWrite ? O_RDWR | O_CREAT
                    : kind == kAppend    ? O_WRONLY | O_CREAT | O_APPEND
                                         : O_WRONLY | O_CREAT | O_TRUNC;
  Result<sys::Fd> file = shell.options.noclobber && (flags & O_TRUNC) && kind != kClobber
                             ? open_without_clobbering(path.data())
                             : sys::open(path.data(), flags, shell.is_interactive());
  if (!file) return error(join({kind == kInput ? "can't open " : "can't create ", path}), file.error());
  return file;
}

Outcome Redirections::apply(Shell& shell, const Redirection* first) {
  // As in ash, all names are expanded before any descriptor changes, and a here-document in its turn.
  Fields targets(shell.scratch);
  for (const Redirection* redirection = first; redirection; redirection = redirection->next) {
    if (redirection->kind == kHereDocument) continue;
    const Result<std::string_view> target = shell.expander.expand_text(redirection->target);
    if (!target) return shell.fail(target.error());
    const bool needs_number = redirection->kind == kDuplicateInput ||
                              (redirection->kind == kDuplicateOutput && redirection->fd != 1);
    if (needs_number && *target != "-" && !parse_count(*target)) {
      return shell.fail(error(quoted_if_needed(*target), "not a descriptor number"));
    }
    targets.push(*target);
  }
  const std::string_view* next_target = targets.all().data();
  for (const Redirection* redirection = first; redirection; redirection = redirection->next) {
    const Result<std::string_view> target = redirection->kind == kHereDocument
                                                ? shell.expander.expand_briefly(redirection->target)
                                                : *next_target++;
    if (!target) {
      // As in ash, an error in a here-document fails the redirection, not the shell.
      const Outcome failure = shell.fail(target.error());
      return failure.jump == Jump::kError ? kStatusRedirectionFailed : failure;
    }
    if (const Result<> ready = require_process_for(shell, *redirection, *target); !ready) {
      return shell.fail(ready.error());
    }
    if (const Result<> applied = apply_one(shell, *redirection, *target); !applied) {
      shell.report({applied.error().message()});
      return kStatusRedirectionFailed;
    }
  }
  return 0;
}

Result<> Redirections::apply_one(Shell& shell, const Redirection& redirection, std::string_view target) {
  const int fd = redirection.fd;
  if (redirection.kind == kDuplicateInput || redirection.kind == kDuplicateOutput) {
    if (target == "-") {
      SIMI_TRY(prepare(fd));
      sys::close(fd);
      return {};
    }
    if (const std::optional<int> source = parse_count(target)) {
      if (*source == fd) return {};
      if (sys::PrivateFd::is_private(*source) || !sys::is_open(*source)) return error(target, Error{EBADF});
      return duplicate(*source, fd);
    }
  }
  SIMI_TRY(prepare(fd));
  const bool is_document = redirection.kind == kHereDocument;
  Result<sys::Fd> file =
      is_document ? sys::make_readable(target) : open_redirected(shell, redirection.kind, target);
  if (!file) return is_document ? error("here-document", file.error()) : file.error();
  if (const Result<> moved = sys::move_onto(std::move(*file), fd); !moved) {
    return error(Decimal(fd), moved.error());
  }
  if (is_document) sys::expect_in_pipe(fd, target);
  return redirection.kind == kBothOutputs || redirection.kind == kDuplicateOutput ? duplicate(1, 2)
                                                                                  : Result<>();
}

Result<> Redirections::duplicate(int from, int to) {
  SIMI_TRY(prepare(to));
  if (const Result<> done = sys::duplicate_onto(from, to); !done) return error(Decimal(to), done.error());
  return {};
}

// Frees the number for the script, and saves what it was.
Result<> Redirections::prepare(int fd) {
  Result<> result = sys::PrivateFd::vacate(fd);
  if (result && !is_permanent_ && original(fd) == fd) {
    auto* const saved = new Saved{saved_, fd};
    result = saved->copy.copy_from(fd);
    if (result || result.error().code == EBADF) {
      saved_ = saved;
      return {};
    }
    delete saved;
  }
  return result ? result : error(join({"cannot save descriptor ", Decimal(fd)}), result.error());
}

int Redirections::original(int fd) const {
  for (const Saved* saved = saved_; saved; saved = saved->earlier) {
    if (saved->fd == fd) return saved->copy.get();
  }
  return fd;
}

void Redirections::make_permanent() {
  is_permanent_ = true;
  while (saved_) delete std::exchange(saved_, saved_->earlier);
}

void Redirections::restore() {
  for (; saved_; delete std::exchange(saved_, saved_->earlier)) {
    const bool is_free = static_cast<bool>(sys::PrivateFd::vacate(saved_->fd));
    if (is_free && !(saved_->copy.get() >= 0 && sys::duplicate_onto(saved_->copy.get(), saved_->fd))) {
      sys::close(saved_->fd);
    }
  }
}

}  // namespace simi
