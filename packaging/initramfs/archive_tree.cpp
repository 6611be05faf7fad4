#include "packaging/initramfs/archive_tree.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "packaging/initramfs/refusal.h"
#include "script_reader/text.h"

namespace simi::initramfs {
namespace {

std::uint32_t unused_inode(const Archive& archive) {
  std::set<std::uint32_t> used;
  for (const Entry& entry : archive) used.insert(entry.inode);
  std::uint32_t inode = 1;
  while (used.contains(inode)) ++inode;
  return inode;
}

[[noreturn]] void refuse_tar(archive* tar) {
  const char* reason = archive_error_string(tar);
  refuse("the tar archive is damaged or cut short ({})", reason != nullptr ? reason : "no reason is known");
}

// A file without holes is left where it lies.
std::string_view data_of_member(archive* tar, std::string_view whole, std::size_t size,
                                std::deque<std::string>& copies) {
  const void* block = nullptr;
  std::size_t length = 0;
  la_int64_t offset = 0;
  std::string copy;
  for (int status = 0; (status = archive_read_data_block(tar, &block, &length, &offset)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN || offset + length > size) refuse_tar(tar);
    const std::string_view piece(static_cast<const char*>(block), length);
    if (length == size && std::less_equal()(whole.data(), piece.data()) &&
        std::less()(piece.data(), &whole.back()))
      return piece;
    copy.resize(size);
    copy.replace(offset, length, piece);
  }
  copy.resize(size);
  return copies.emplace_back(std::move(copy));
}

}  // namespace

// One of the links carries the data.
std::string_view ArchiveTree::Node::data() const {
  const auto carrier = std::find_if(hard_links->rbegin(), hard_links->rend(),
                                    [](const Entry* link) { return !link->data.empty(); });
  return carrier == hard_links->rend() ? "" : (*carrier)->data;
}

// Makes this a file of its own. The data stays with the others: they are busybox's applets.
void ArchiveTree::Node::leave_hard_links() {
  const bool was_last = hard_links->back() == entry;
  std::erase(*hard_links, entry);
  for (Entry* link : *hard_links) --link->links;
  // Archivers put the data first or last; the same end is kept.
  if (!hard_links->empty() && data().empty())
    (was_last ? hard_links->back() : hard_links->front())->data = entry->data;
  if (std::exchange(entry->links, 1) > 1 || !hard_links->empty()) entry->inode = unused_inode(*archive);
}

ArchiveTree::ArchiveTree(Image& image) : image_(image) {
  if (!image.tar.empty()) add_tar_members(image.tar);
  for (Part& part : image.parts) {
    for (Archive& archive : part.archives) {
      // Within one archive, files with the same inode and device are hard links.
      std::map<std::array<std::uint32_t, 3>, std::shared_ptr<std::vector<Entry*>>> groups;
      for (Entry& entry : archive) {
        auto links = std::make_shared<std::vector<Entry*>>();
        if (S_ISREG(entry.mode) && entry.links > 1)
          links = groups.try_emplace({entry.inode, entry.devices[0], entry.devices[1]}, links).first->second;
        if (entry.name != kTrailer) add({&entry, links, &archive, &part});
      }
    }
  }
}

void ArchiveTree::add(Node node) {
  if (node.entry->name.size() >= PATH_MAX) refuse("a name in it has more than {} bytes", PATH_MAX - 1);
  node.hard_links->push_back(node.entry);
  std::string path = locate(node.entry->name);
  versions_[path].push_back(std::move(node));
  while (path != "/" && children_[reader::folder_of(path)].emplace(reader::last_name(path)).second)
    path = reader::folder_of(path);
  if (versions_.size() > kMostFiles || children_.size() > kMostFiles) refuse_as_too_large();
}

void ArchiveTree::add_tar_members(std::string_view tar) {
  const std::unique_ptr<archive, int (*)(archive*)> members(archive_read_new(), archive_read_free);
  archive_read_support_format_tar(members.get());
  if (archive_read_open_memory(members.get(), tar.data(), tar.size()) != ARCHIVE_OK)
    refuse_tar(members.get());
  std::uint64_t room = kLargestImage;
  archive_entry* member = nullptr;
  // A warning is for a name that is not in the locale's encoding; its bytes are kept.
  for (int status = 0; (status = archive_read_next_header(members.get(), &member)) != ARCHIVE_EOF;) {
    if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || archive_entry_pathname(member) == nullptr)
      refuse_tar(members.get());
    const auto size = static_cast<std::uint64_t>(archive_entry_size(member));
    if (size > room) refuse_as_too_large();
    room -= size;
    const auto mtime =
        static_cast<std::uint32_t>(std::clamp<std::int64_t>(archive_entry_mtime(member), 0, UINT32_MAX));
    Entry& entry = tar_entries_.emplace_back(
        Entry{.name = archive_entry_pathname(member), .mode = archive_entry_mode(member), .mtime = mtime});
    auto links = std::make_shared<std::vector<Entry*>>();
    if (const char* original = archive_entry_hardlink(member)) {
      const auto earlier = versions_.find(locate(original));
      if (earlier == versions_.end())
        refuse("{} is a hard link to {}, which is not in the archive", entry.name, original);
      const Node& node = earlier->second.back();
      entry.mode = node.entry->mode;
      entry.data = node.entry->data;
      links = node.hard_links;
    } else if (const char* target = archive_entry_symlink(member)) {
      entry.data = tar_data_.emplace_back(target);
    } else if (S_ISREG(entry.mode) && size > 0) {
      entry.data = data_of_member(members.get(), tar, size, tar_data_);
    }
    add({&entry, links});
  }
  // The library takes the end of the data for the end of the archive.
  if (const std::size_t end = archive_read_header_position(members.get()); end + 512 > tar.size())
    refuse("the tar archive is damaged or cut short at its byte {}", end);
}

reader::FileInfo ArchiveTree::info(const std::string& located) const {
  const auto found = versions_.find(located);
  if (found == versions_.end()) return {children_.contains(located) ? S_IFDIR | 0755U : 0U};
  const Node& node = found->second.back();
  const std::string_view data = node.data();
  return {node.entry->mode,
          data.size(),
          std::string(S_ISLNK(node.entry->mode) ? data.substr(0, data.find('\0')) : ""),
          node.entry->mtime,
          node.entry->user,
          {0, reinterpret_cast<std::uintptr_t>(node.hard_links.get())}};
}

std::vector<std::string> ArchiveTree::list(const std::string& located) const {
  const auto found = children_.find(located);
  if (found == children_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

std::string ArchiveTree::read(const std::string& located, std::size_t limit) const {
  return std::string(versions_.at(located).back().data().substr(0, limit));
}

void ArchiveTree::apply(const Changes& changes) {
  // New names go into the last part that makes one of their folders.
  const Node shell = versions_.at(locate("/bin/sh")).back();
  std::set<const Part*> holders{shell.part};
  for (const auto& [path, change] : changes) {
    if (const auto folder = versions_.find(reader::folder_of(path)); folder != versions_.end())
      holders.insert(folder->second.back().part);
  }
  Part& part = *std::find_if(image_.parts.rbegin(), image_.parts.rend(),
                             [&](const Part& each) { return holders.contains(&each); });
  Archive& archive = part.archives.back();
  for (const auto& [path, change] : changes) {
    if (!versions_.contains(path)) continue;
    for (Node& node : versions_[path]) {
      node.leave_hard_links();
      node.entry->mode = change.mode;
      node.entry->data = change.data;
      node.part->is_changed = true;
    }
  }
  Entry added = *shell.entry;
  added.inode = std::ranges::max_element(archive, {}, &Entry::inode)->inode;
  added.links = 1;
  for (const auto& [path, change] : changes) {
    if (versions_.contains(path)) continue;
    ++added.inode;
    added.name = path.substr(1);
    added.mode = change.mode;
    added.data = change.data;
    archive.insert(archive.back().name == kTrailer ? std::prev(archive.end()) : archive.end(), added);
    part.is_changed = true;
  }
}

}  // namespace simi::initramfs
