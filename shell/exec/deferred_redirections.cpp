#include "shell/exec/deferred_redirections.h"

#include <fcntl.h>

#include <algorithm>

namespace simi {

Channel& Step::keep(std::string_view text) {
  document = std::make_unique<Channel>();
  document->text.append(text);
  return *document;
}

Result<> Step::open() {
  if (kind < Step::Kind::kInput) return {};
  if (kind == Step::Kind::kInput && channel->pipe.get() >= 0) {
    file.adopt(sys::Fd(channel->pipe.release()));
  } else {
    const std::unique_ptr<Channel> poured = std::move(document);
    if (kind == Step::Kind::kInput && channel->unread().size() <= sys::kPipeCapacity) keep(channel->unread());
    Result<sys::Pipe> pipe = kind == Step::Kind::kCapture ? sys::make_pipe(true) : channel->pour();
    SIMI_TRY(pipe);
    if (kind != Step::Kind::kInput) channel->pipe.adopt(std::move(pipe->reader));
    file.adopt(std::move(kind == Step::Kind::kInput ? pipe->reader : pipe->writer));
  }
  kind = Step::Kind::kFile;
  return {};
}

bool Stream::is_open() const {
  return step_ ? step_->kind != Step::Kind::kClose : fd_ >= 0 && sys::is_open(fd_);
}

Channel* Stream::input_in_memory() const {
  return step_ && step_->kind == Step::Kind::kInput && step_->channel->pipe.get() < 0 ? step_->channel
                                                                                      : nullptr;
}

bool Stream::can_absorb(size_t size, bool is_one_write) const {
  if (fd_ >= 0) return sys::is_null_open_for(fd_, O_WRONLY);
  // A stage with a process would wait at a full pipe, and could be ended by SIGPIPE there.
  return step_ && (step_->kind == Step::Kind::kCapture ||
                   (step_->kind == Step::Kind::kOutput && step_->channel->has_room_for(size, is_one_write)));
}

void Stream::absorb(std::string_view text) const {
  if (fd_ < 0) step_->channel->text.append(text);
}

Step& DeferredRedirections::add(int fd, Step::Kind kind, Redirections& owner, const Subshell* subshell) {
  latest_.reset(new Step{.fd = static_cast<uint8_t>(fd),
                         .kind = kind,
                         .owner = &owner,
                         .subshell = subshell,
                         .earlier = std::move(latest_)});
  return *latest_;
}

void DeferredRedirections::drop(const Redirections& owner) {
  while (latest_ && latest_->owner == &owner) latest_ = std::move(latest_->earlier);
}

Stream DeferredRedirections::find(int fd, const Redirections* ignored) const {
  for (Step* step = latest_.get(); step; step = step->earlier.get()) {
    if (step->fd != fd || step->owner == ignored) continue;
    if (step->kind != Step::Kind::kCopy) return Stream(*step);
    fd = step->source;
  }
  return Stream(sys::PrivateFd::is_private(fd) ? -1 : fd);
}

Result<> DeferredRedirections::open(const Subshell& subshell) {
  for (Step* step = latest_.get(); step; step = step->earlier.get()) {
    if (step->subshell == &subshell) SIMI_TRY(step->open());
  }
  return {};
}

std::unique_ptr<Step> DeferredRedirections::take_oldest(const Subshell* subshell) {
  std::unique_ptr<Step>* link = &latest_;
  while (*link && (*link)->earlier) link = &(*link)->earlier;
  return *link && (*link)->subshell == subshell ? std::move(*link) : nullptr;
}

Result<> DeferredRedirections::plan_for_program(List<sys::DescriptorChange>& changes) {
  for (Step* step = latest_.get(); step; step = step->earlier.get()) SIMI_TRY(step->open());
  // No step may overwrite the file of a later one.
  for (const Step* step = latest_.get(); step; step = step->earlier.get()) {
    SIMI_TRY(sys::PrivateFd::vacate(step->fd));
  }
  for (const Step* step = latest_.get(); step; step = step->earlier.get()) {
    changes.push_back({step->kind == Step::Kind::kFile ? step->file.get() : step->source, step->fd});
  }
  std::reverse(changes.begin(), changes.end());
  return {};
}

}  // namespace simi
