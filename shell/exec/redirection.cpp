#include "shell/exec/redirection.h"

#include <fcntl.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/shell.h"
#include "shell/sys/process.h"
#include "shell/sys/readable_text.h"
#include "shell/sys/record_reader.h"

namespace simi {
namespace {

using enum RedirectionKind;

bool duplicates(const Redirection& redirection) {
  return redirection.kind == kDuplicateInput || redirection.kind == kDuplicateOutput;
}

// Under `set -C` only what is no regular file may exist already.
Result<sys::Fd> open_without_clobbering(Gateway& gateway, CString path, int more_flags) {
  sys::FileStatus status;
  const bool is_special = gateway.get_status(path, status).value_or(false) && !S_ISREG(status.st_mode);
  Result<sys::Fd> file =
      gateway.open(path, more_flags | (is_special ? O_WRONLY : O_WRONLY | O_CREAT | O_EXCL));
  if (file && is_special && sys::get_status(file->get(), status) && S_ISREG(status.st_mode)) {
    return Error{EEXIST};
  }
  return file;
}

Result<sys::Fd> open_document(std::string_view text) {
  Result<sys::Fd> file = sys::make_readable(text);
  if (!file) return error("here-document", file.error());
  return file;
}

int flags_for(RedirectionKind kind) {
  return kind == kInput       ? O_RDONLY
         : kind == kReadWrite ? O_RDWR | O_CREAT
         : kind == kAppend    ? O_WRONLY | O_CREAT | O_APPEND
                              : O_WRONLY | O_CREAT | O_TRUNC;
}

bool joins_outputs(const Redirection& redirection) {
  return redirection.kind == kBothOutputs || redirection.kind == kDuplicateOutput;
}

// Frees the number for the script, and keeps a copy of what it is.
Result<> set_aside(int fd, sys::PrivateFd& copy) {
  SIMI_TRY(sys::PrivateFd::vacate(fd));
  const Result<> copied = copy.copy_from(fd);
  return copied || copied.error().code() == EBADF ? Result<>() : copied;
}

}  // namespace

Result<sys::Fd> open_redirected(Shell& shell, RedirectionKind kind, CString path, int more_flags) {
  const int flags = flags_for(kind);
  Result<sys::Fd> file = shell.options.noclobber && (flags & O_TRUNC) && kind != kClobber
                             ? open_without_clobbering(shell.gateway, path, more_flags)
                             : shell.gateway.open(path, flags | more_flags);
  if (!file) return error(join({kind == kInput ? "can't open " : "can't create ", path}), file.error());
  return file;
}

Outcome Redirections::apply(const Redirection* first) {
  const ScopedValue in_hand(shell_.command_redirections, this);
  // As in ash, all names are expanded before any descriptor changes, and a here-document in its turn.
  Fields targets(shell_.scratch);
  for (const Redirection* redirection = first; redirection; redirection = redirection->next) {
    if (redirection->kind == kHereDocument) continue;
    const Result<CString> target = shell_.expander.expand_text(redirection->target);
    if (!target) return shell_.fail(target.error());
    // Only `>&file` may name a file, and not by digits alone.
    const bool may_be_file = redirection->kind == kDuplicateOutput && redirection->fd == 1 &&
                             (*target).find_first_not_of("0123456789") != std::string_view::npos;
    if (duplicates(*redirection) && !may_be_file && *target != "-" && !parse_count(*target)) {
      return shell_.fail(error(quoted_if_needed(*target), "not a descriptor number"));
    }
    targets.push(redirection->kind == kHereString ? shell_.scratch.copy(join({*target, "\n"})) : *target);
  }
  const CString* next_target = targets.all().data();
  for (const Redirection* redirection = first; redirection; redirection = redirection->next) {
    // As in ash, an error in a here-document fails the redirection, not the shell.
    const Result<CString> target = redirection->kind == kHereDocument
                                       ? shell_.expander.expand_text(redirection->target)
                                       : *next_target++;
    if (const Result<> applied = target ? apply_one(*redirection, *target) : target.error(); !applied) {
      shell_.report({applied.error().message()});
      return kStatusRedirectionFailed;
    }
  }
  return 0;
}

Step& Redirections::defer(int fd, Step::Kind kind) {
  has_deferred_ = true;
  return shell_.deferred.add(fd, kind, *this, shell_.light_subshell);
}

// Only what is sure to succeed, and what no other process can tell, is noted. All else needs a process.
[[gnu::noinline]] bool Redirections::try_to_defer(const Redirection& redirection, CString target) {
  const int fd = redirection.fd;
  if (is_permanent_ || fd > DeferredRedirections::kLargestFd) return false;
  const std::optional<int> source = duplicates(redirection) ? parse_count(target) : std::nullopt;
  if (duplicates(redirection) && target == "-") {
    defer(fd, Step::Kind::kClose);
  } else if (source) {
    if (!shell_.deferred.find(*source).is_open()) return false;
    if (*source != fd) defer(fd, Step::Kind::kCopy).source = *source;
  } else if (redirection.kind >= kHereDocument) {
    if (target.size() > sys::kPipeCapacity) return false;
    Step& step = defer(fd, Step::Kind::kInput);
    step.channel = &step.keep(target);
  } else {
    const int flags = flags_for(redirection.kind);
    sys::Fd file = shell_.gateway.open_unnoticed(target, flags);
    if (!file) return false;
    defer(fd, Step::Kind::kFile).file.adopt(std::move(file));
    if (joins_outputs(redirection)) defer(2, Step::Kind::kCopy).source = 1;
  }
  return true;
}

Result<> Redirections::carry_out(Step& step) {
  const Saved* const latest = saved_.get();
  SIMI_TRY(prepare(step.fd));
  // The light subshells within began after this step, and must not keep what it has replaced.
  if (saved_.get() != latest) saved_->copy.backdate();
  if (step.kind == Step::Kind::kClose) {
    sys::close(step.fd);
    return {};
  }
  SIMI_TRY(sys::duplicate_onto(step.kind == Step::Kind::kCopy ? step.source : step.file.get(), step.fd));
  if (step.document) sys::expect_in_pipe(step.fd, step.document->text.view());
  return {};
}

Result<> Redirections::apply_one(const Redirection& redirection, CString target) {
  if ((shell_.light_subshell || keeps_in_memory_) && shell_.is_under_way() &&
      try_to_defer(redirection, target))
    return {};
  SIMI_TRY(shell_.take_process());
  const int fd = redirection.fd;
  if (duplicates(redirection)) {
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
  const bool is_document = redirection.kind >= kHereDocument;
  Result<sys::Fd> file =
      is_document ? open_document(target) : open_redirected(shell_, redirection.kind, target);
  SIMI_TRY(file);
  if (const Result<> moved = sys::move_onto(std::move(*file), fd); !moved) {
    return error(Decimal(fd), moved.error());
  }
  if (is_document) sys::expect_in_pipe(fd, target);
  return joins_outputs(redirection) ? duplicate(1, 2) : Result<>();
}

Result<> Redirections::duplicate(int from, int to) {
  SIMI_TRY(prepare(to));
  if (const Result<> done = sys::duplicate_onto(from, to); !done) return error(Decimal(to), done.error());
  return {};
}

// Frees the number for the script, and saves what it was.
Result<> Redirections::prepare(int fd) {
  Result<> result;
  if (is_permanent_ || original(fd) != fd) {
    result = sys::PrivateFd::vacate(fd);
  } else {
    auto saved = std::make_unique<Saved>();
    saved->fd = fd;
    result = set_aside(fd, saved->copy);
    if (result) {
      saved->earlier = std::move(saved_);
      saved_ = std::move(saved);
    }
  }
  return result ? result : error(join({"cannot save descriptor ", Decimal(fd)}), result.error());
}

int Redirections::original(int fd) const {
  for (const Saved* saved = saved_.get(); saved; saved = saved->earlier.get()) {
    if (saved->fd == fd) return saved->copy.get();
  }
  return fd;
}

void Redirections::make_permanent() {
  is_permanent_ = true;
  while (saved_) saved_ = std::move(saved_->earlier);
}

// A shell that went on with the wrong descriptor would read or write the wrong file in silence.
void Redirections::put_back(const Saved& saved, Result<> is_ready) {
  if (is_ready && saved.copy.get() < 0) return sys::close(saved.fd);
  if (is_ready && (is_ready = sys::duplicate_onto(saved.copy.get(), saved.fd))) return;
  const int messages = original(2);
  (void)sys::write_all(messages, visible(join({shell_.source_name, ": cannot restore descriptor ",
                                               Decimal(saved.fd), ": ", is_ready.error().message(), "\n"})));
  sys::exit_process(kStatusError);
}

void Redirections::exchange() {
  for (Saved* saved = saved_.get(); saved && !shell_.is_replaced(); saved = saved->earlier.get()) {
    sys::PrivateFd present;
    put_back(*saved, set_aside(saved->fd, present));
    saved->copy.reset();
    if (present.get() >= 0) saved->copy.adopt(sys::Fd(present.release()));
  }
}

void Redirections::restore() {
  if (has_deferred_) shell_.deferred.drop(*this);
  for (; saved_; saved_ = std::move(saved_->earlier)) {
    // The shell that replaces this one gets the descriptors as they were when it was named.
    if (!shell_.is_replaced()) put_back(*saved_, sys::PrivateFd::vacate(saved_->fd));
  }
}

}  // namespace simi
