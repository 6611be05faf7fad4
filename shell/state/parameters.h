// The positional parameters (XCU 2.5.1).
#pragma once

#include <cstddef>
#include <span>

#include "shell/base/buffer.h"
#include "shell/base/c_string.h"
#include "shell/base/scoped.h"

namespace simi {

// The fields of a command.
using Arguments = std::span<const CString>;

// A copy of some fields, in one block of memory.
class OwnedArguments : Pinned {
 public:
  // `values` may be the ones that are held now.
  Arguments assign(Arguments values);

 private:
  Buffer storage_;
};

class Parameters : Pinned {
 public:
  [[nodiscard]] Arguments all() const { return values_; }
  void shift(size_t count) { values_ = values_.subspan(count); }
  // Takes a copy.
  void set(Arguments values) { values_ = owner_->assign(values); }

  // Other parameters for the length of a scope. They are borrowed, so a call copies nothing.
  class Scope : Pinned {
   public:
    Scope(Parameters& parameters, Arguments values)
        : values_(parameters.values_, values), owner_(parameters.owner_, &copy_) {}

   private:
    OwnedArguments copy_;
    ScopedValue<Arguments> values_;
    ScopedValue<OwnedArguments*> owner_;
  };

 private:
  Arguments values_;
  OwnedArguments outermost_;
  OwnedArguments* owner_ = &outermost_;  // Of the innermost scope.
};

}  // namespace simi
