#include "difftest/boot/guest/files.h"

#include "difftest/boot/guest/processes.h"
#include "difftest/boot/guest/report.h"

namespace simi::difftest::guest {
namespace {

constexpr size_t kLargestKeptFile = 1 << 20;
constexpr uint64_t kContentBudget = 16 << 20;
constexpr int64_t kSlack = 2;  // Seconds: no file system's times are coarser.

char contents[kLargestKeptFile];

// The root as it was found: for each name its Facts, and its path with a NUL.
char old_names[64 << 20];
size_t old_names_size;
uint64_t root_identity;
uint64_t image_device;  // That of the first root, the initramfs.
uint64_t content_spent;

int64_t first_second;  // Of the uptime.
int64_t clock_settings[16];
size_t clock_setting_count;

bool is_changed(const Status& file) {
  const int64_t last_second = seconds(Clock::kUptime);
  for (size_t setting = 0; setting < clock_setting_count; ++setting) {
    const int64_t uptime = file.changed.seconds - clock_settings[setting];
    if (uptime >= first_second - kSlack + 1 && uptime <= last_second + kSlack) return true;
  }
  return false;
}

enum class Store { kNone, kMemory, kDisk };

// A file system without blocks, such as /proc, makes its files up.
Store store_at(long folder, const char* name) {
  constexpr unsigned long kTmpfs = 0x01021994, kRamfs = 0x858458f6, kOverlay = 0x794c7630;
  unsigned long facts[16] = {};
  const bool is_told = call(Call::kFstatfs, Fd(folder, name, kPathOnly).get(), facts) == 0;
  const unsigned long type = facts[0], blocks = facts[2];
  if (type == kTmpfs || type == kRamfs) return Store::kMemory;
  return !is_told || blocks > 0 || type == kOverlay ? Store::kDisk : Store::kNone;
}

struct Found {
  long folder;
  const char* name;
  Text path;
  const Status& status;
  Store store;
};

// `visit` says whether to go into a folder.
void walk(long parent, const char* name, Path& path, uint64_t device, Store store, const auto& visit) {
  const Fd folder(parent, name);
  if (!folder) return add_entry("unread", path.text());
  Listing listing(folder.get());
  const size_t length = path.text().size;
  while (const char* child = listing.next()) {
    path.cut(length);
    path << "/" << child;
    Status status;
    if (const long error = status.read(folder.get(), child, Status::kOfLink); error < 0) {
      if (error != kNoSuchFile) add_entry("unread", path.text());
      continue;
    }
    const Store own = status.is_folder() && status.device != device ? store_at(folder.get(), child) : store;
    if (own != Store::kNone && visit(Found{folder.get(), child, path.text(), status, own}) &&
        status.is_folder())
      walk(folder.get(), child, path, status.device, own, visit);
  }
}

void walk_root(const Status& root, const auto& visit) {
  Path path;
  walk(proc, "1/root", path, root.device, store_at(proc, "1/root"), visit);
}

struct Facts {
  explicit Facts(const Status& file) : numbers{file.mode, file.user, file.group} {}
  [[nodiscard]] Text bytes() const { return {reinterpret_cast<const char*>(numbers), sizeof numbers}; }
  uint32_t numbers[3];
};

void remember(Text bytes) {
  for (size_t at = 0; at < bytes.size; ++at) old_names[old_names_size++] = bytes.data[at];
}

uint64_t checksum_of(const Fd& file) {
  uint64_t sum = 0;
  for (Text piece; (piece = file.read(contents)).size > 0;) sum = piece.hash(sum);
  return sum;
}

// All in a tmpfs is the boot's work. In /dev, the kernel's part of that may be older.
bool is_the_boots(const Found& found) {
  return (found.store == Store::kMemory && found.status.device != image_device) || is_changed(found.status);
}

// As the process would find it.
long open_for(uint32_t pid, Text path, uint64_t flags) {
  constexpr uint64_t kLinksStayInRoot = 0x10;
  const bool is_absolute = path.starts_with("/");
  const uint64_t how[] = {flags, 0, is_absolute ? kLinksStayInRoot : 0};
  const Fd start(proc, proc_path(pid, is_absolute ? "root" : "cwd").string(), kPathOnly);
  return call(Call::kOpenat2, start.get(), path.data, how, sizeof how);
}

void report_file(const Found& found) {
  const Status& status = found.status;
  const Fd file(status.is_regular() ? call(Call::kOpenat, found.folder, found.name, kLargeFile | kNoBlock)
                                    : -1);
  if (status.is_regular() && !file) return add_entry("unread", found.path);
  begin_entry("file");
  add_field(found.path);
  const uint64_t facts[] = {status.mode, status.user, status.group, status.inode,
                            was_written_side_by_side(status)};
  for (const uint64_t fact : facts) add_field(fact);
  if (status.is_link()) {
    const long length = call(Call::kReadlinkat, found.folder, found.name, contents, sizeof contents);
    add_field(Text(contents, length > 0 ? length : 0));
  } else if (!status.is_regular()) {
    add_field(status.own_major), add_field(status.own_minor);
  } else if (status.size <= kLargestKeptFile && (content_spent += status.size) <= kContentBudget) {
    add_field(file.read(contents));
  } else {
    add_field(status.size), add_field(checksum_of(file));
  }
  end_entry();
}

void report_if_script(const Found& found) {
  if (!found.status.is_regular() || ((found.status.mode & 0111) == 0 && !found.path.ends_with(".sh"))) return;
  char head[2];
  if (found.path.ends_with(".sh") || Fd(found.folder, found.name).read(head).starts_with("#!"))
    report_script(found.path);
}

// A folder's time changes with the names in it, and that is no change of its own.
void report_old_names() {
  const Fd root(proc, "1/root");
  for (Text names(old_names, old_names_size); names.size > 0;) {
    const Text facts = names;
    names = names.from(sizeof(Facts));
    const Text path = names.take_until('\0');
    Status status;
    const long error = status.read(root.get(), path.data + 1, Status::kOfLink);
    if (error == kNoSuchFile || error == kNotAFolder) add_entry("removed", path);
    if (error == 0 && status.is_folder() && is_changed(status) && facts.starts_with(Facts(status).bytes()))
      add_entry("kept", path);
  }
}

}  // namespace

bool note_root() {
  Status root;
  if (root.read(proc, "1/root") < 0 || root.identity() == root_identity) return false;
  if (root_identity == 0) {
    image_device = root.device;
    first_second = seconds(Clock::kUptime);
  }
  root_identity = root.identity();
  old_names_size = 0;
  note_clock();
  walk_root(root, [&](const Found& found) {
    if (found.status.device != root.device && found.status.is_folder()) return false;
    if (old_names_size + sizeof(Facts) + found.path.size >= sizeof old_names) {
      add_entry("unread", found.path);
      return false;
    }
    remember(Facts(found.status).bytes());
    remember({found.path.data, found.path.size + 1});
    return true;
  });
  return true;
}

void note_clock() {
  const int64_t setting = seconds(Clock::kDate) - seconds(Clock::kUptime);
  if (clock_setting_count == sizeof clock_settings / sizeof setting) --clock_setting_count;
  const int64_t step = clock_setting_count == 0 ? kSlack : setting - clock_settings[clock_setting_count - 1];
  if (step >= kSlack || step <= -kSlack) clock_settings[clock_setting_count++] = setting;
}

void report_files() {
  constexpr long kReadLog = 3;
  Status root;
  if (root.read(proc, "1/root") < 0) return add_entry("unread", Text("/"));
  note_clock();
  add_entry("mounts", Fd(proc, "1/mounts").read(contents));
  const long length = call(Call::kSyslog, kReadLog, contents, sizeof contents);
  add_entry("log", Text(contents, length > 0 ? length : 0));
  walk_root(root, [](const Found& found) {
    if (is_the_boots(found)) report_file(found);
    if (mailbox->records != 0 && found.status.device != image_device) report_if_script(found);
    return true;
  });
  if (root.identity() == root_identity) report_old_names();
}

void report_before_unmounting(uint32_t pid, const Path& target) {
  const Fd top(open_for(pid, target.text(), kPathOnly));
  Status status;
  if (status.read(top.get(), "") < 0 || !status.is_folder() || !status.is_top_of_mount()) return;
  const Store store = store_at(top.get(), ".");
  const long length =
      call(Call::kReadlinkat, proc, (Path() << "self/fd/" << top.get()).string(), contents, sizeof contents);
  if (store == Store::kNone || length < 0) return;
  Path path;
  path << Text(contents, length);
  add_entry("unmounted", path.text(), Fd(proc, proc_path(pid, "mounts").string()).read(contents));
  note_clock();
  walk(top.get(), ".", path << kUnmounted, status.device, store, [](const Found& found) {
    if (is_the_boots(found)) report_file(found);
    return true;
  });
}

void report_script(Text path) {
  static NumberSet<65536> reported;
  if (!path.starts_with("/") || !reported.add(path.hash())) return;
  const Fd file(open_for(1, path, kNoBlock));
  Status status;
  if (status.read(file.get(), "") == 0 && status.is_regular() && status.size <= kLargestKeptFile)
    add_entry("script", path, file.read(contents));
}

}  // namespace simi::difftest::guest
