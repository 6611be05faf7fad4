// The person at the prompt: their name, and files that only they may read.
#pragma once

#include "shell/base/result.h"
#include "shell/base/scoped.h"
#include "shell/sys/fd.h"

namespace simi::sys {

unsigned effective_user();
// Null if the user database has no entry.
const char* user_name(unsigned user);

// The login names in the user database; none if it cannot be read.
class Users : Pinned {
 public:
  Users();
  ~Users();
  // Null after the last.
  const char* next();
};

// Opens for writing, without waiting. A file that it creates is private.
Result<Fd> create_private(const char* path, int flags);
Result<> rename_file(const char* from, const char* to);
Result<> remove_file(const char* path);

}  // namespace simi::sys
