#include "shell/utilities/programs.h"

#include "shell/base/text.h"

namespace simi::utilities {
namespace {

constexpr size_t kAbsent = std::string_view::npos;
constexpr std::string_view kNul{"\0", 1};

// One busybox serves for all utilities, and takes long to read.
struct SeenBusybox {
  std::string identity;
  std::string applets;  // Each has a NUL before and after it.
};

std::string identity_of(const sys::FileStatus& status) {
  const int64_t facts[] = {static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino),
                           status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return {reinterpret_cast<const char*>(facts), sizeof facts};
}

// Each mark is given in two pieces, lest this shell's own file have it.
bool has_mark(std::string_view constants, std::string_view start, std::string_view end) {
  return constants.find(join({start, end})) != kAbsent;
}

// The rising run of texts around the one that begins at `at`, with the NUL on either side.
std::string_view rising_run(std::string_view constants, size_t at, size_t& count) {
  const auto text_at = [&](size_t start) {
    return constants.substr(start, constants.find('\0', start) - start);
  };
  size_t first = at;
  for (count = 1; first >= 2; ++count) {
    const size_t earlier = constants.rfind('\0', first - 2) + 1;
    if (earlier == 0 || text_at(earlier).empty() || text_at(earlier) >= text_at(first)) break;
    first = earlier;
  }
  for (;; ++count) {
    const size_t later = at + text_at(at).size() + 1;
    if (later >= constants.size() || text_at(later) <= text_at(at)) {
      return constants.substr(first - 1, later - first + 1);
    }
    at = later;
  }
}

// A busybox has the names of its applets in one sorted table. `entry` is one of them, between NULs.
std::string_view table_of_applets(std::string_view constants, std::string_view entry) {
  constexpr size_t kFewestApplets = 8;  // So many texts in order are no accident.
  // NULs are common, so the search begins with the letter.
  for (size_t at = 0; (at = constants.find(drop(entry, 1), at + 1)) != kAbsent;) {
    size_t count = 0;
    const std::string_view run = constants[at - 1] == '\0' ? rising_run(constants, at, count) : "";
    if (count >= kFewestApplets) return run;
  }
  return {};
}

Result<Maker> look_inside(CString path, const sys::FileStatus& status, std::string_view name,
                          std::string_view purpose) {
  static auto* const busybox = new SeenBusybox;
  const std::string entry = join({kNul, name, kNul});
  if (busybox->identity != identity_of(status)) {
    Buffer buffer;
    const Result<> read = UtilityGateway::read_program(path, status, buffer);
    if (read.error().code() != ENOEXEC) SIMI_TRY(read);
    const std::string_view constants = buffer.view();
    if (!has_mark(constants, "BusyBox", " v1.3")) {
      const bool is_gnu = !purpose.empty() && has_mark(constants, "License GPLv3+", ": GNU GPL") &&
                          constants.find(purpose) != kAbsent;
      return is_gnu ? Maker::kGnu : Maker::kUnknown;
    }
    const std::string_view applets = table_of_applets(constants, entry);
    if (applets.empty()) return Maker::kUnknown;
    *busybox = {identity_of(status), std::string(applets)};
  }
  return busybox->applets.find(entry) != kAbsent ? Maker::kBusybox : Maker::kUnknown;
}

}  // namespace

Result<Maker> recognise(CString path, std::string_view name, std::string_view purpose, SeenProgram& seen) {
  sys::FileStatus status;
  SIMI_TRY(UtilityGateway::look_at_program(path, status));
  if (seen.identity != identity_of(status)) {
    const Result<Maker> maker = look_inside(path, status, name, purpose);
    SIMI_TRY(maker);
    seen = {identity_of(status), *maker};
  }
  if (seen.maker == Maker::kUnknown)
    return error(path, "not known as GNU's or busybox's, for this processor");
  return seen.maker;
}

}  // namespace simi::utilities
