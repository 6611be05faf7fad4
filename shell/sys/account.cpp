#include "shell/sys/account.h"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace simi::sys {

unsigned effective_user() { return ::geteuid(); }

const char* user_name(unsigned user) {
  const passwd* entry = ::getpwuid(user);
  return entry ? entry->pw_name : nullptr;
}

Users::Users() { ::setpwent(); }

Users::~Users() { ::endpwent(); }

const char* Users::next() {
  const passwd* entry = ::getpwent();
  return entry ? entry->pw_name : nullptr;
}

Result<Fd> create_private(const char* path, int flags) {
  const int fd = ::open(path, flags | O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY, 0600);
  if (fd < 0) return Error{errno};
  return Fd(fd);
}

Result<> rename_file(const char* from, const char* to) {
  if (::rename(from, to) < 0) return Error{errno};
  return {};
}

Result<> remove_file(const char* path) {
  if (::unlink(path) < 0) return Error{errno};
  return {};
}

}  // namespace simi::sys
