// The lines that a person types, each after a prompt.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "shell/exec/shell.h"
#include "shell/syntax/source.h"

namespace simi::interactive {

// Writes where the prompts go.
void tell(std::string_view text);

class PromptingSource : public Source, Pinned {
 public:
  explicit PromptingSource(Shell& shell) : shell_(shell) {}
  virtual ~PromptingSource() = default;

  // An interrupt gives EINTR, and leaves SIGINT pending.
  Result<std::string_view> next_line(bool continues_command) final;

  // Enters in the history what was typed since the last call.
  void finish_command();
  // Drops the further lines of a command that was recalled from the history.
  void discard_unread() { unread_ = {}; }

 protected:
  // Prompts, and puts the answer in typed_.
  virtual Result<> read_typed_line(bool continues_command) = 0;
  virtual void record(std::string_view command) = 0;

  // With no editing but the terminal's own.
  Result<> read_plain_line(std::string_view prompt);
  static bool is_interrupt_pending();
  // Process 1 reaps orphans here too.
  bool has_job_news();
  // Runs the pending traps at once, since a person may not press Enter for hours. Returns whether that ends
  // the line.
  bool traps_interrupt();

  Shell& shell_;
  Buffer typed_;

 private:
  std::string_view unread_;  // The end of typed_.
  std::string command_;
};

// From editing_source.cpp, or from none.cpp when the option `interactive` is off.
std::unique_ptr<PromptingSource> make_prompting_source(Shell& shell);

}  // namespace simi::interactive
