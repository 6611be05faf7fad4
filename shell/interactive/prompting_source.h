// The lines that a person types, each after a prompt.
#pragma once

#include "shell/exec/shell.h"
#include "shell/syntax/source.h"

namespace simi {

class PromptingSource final : public Source, Pinned {
 public:
  explicit PromptingSource(Shell& shell) : shell_(shell) {}
  // An interrupt gives EINTR.
  Result<std::string_view> next_line(bool continues_command) override;

 private:
  Shell& shell_;
  Buffer line_;
};

}  // namespace simi
