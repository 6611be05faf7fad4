// Mounting, for the process that makes a sandbox. Failures throw.
#pragma once

#include <functional>
#include <string>

namespace simi::difftest {

// Calls `action` with `root` as the root directory, so that no link that it follows leads out.
void with_root(const char* root, const std::function<void()>& action);

// Without set-user-ID programs, and but for devpts without devices.
void mount_new(const char* type, const std::string& target, unsigned long flags, const std::string& options);
void mount_bind(const std::string& source, const std::string& target);
void make_read_only(const std::string& target);

}  // namespace simi::difftest
