#include "difftest/cli/locations.h"

#include <cerrno>
#include <stdexcept>

#include "command_line/companion.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

fs::path own_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

// Where the folder would be installed, unless only a checkout has it.
fs::path find_data(const fs::path& installed_name, const fs::path& in_checkout) {
  fs::path installed = (own_folder() / SIMI_DATA_FROM_BINDIR / installed_name).lexically_normal();
  if (fs::is_directory(installed)) return installed;
  for (fs::path folder = own_folder(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "difftest/meson.build") && fs::is_directory(folder / in_checkout))
      return folder / in_checkout;
  }
  return installed;
}

}  // namespace

std::string find_simi() { return command_line::find_companion("simi", "shell"); }
std::string find_simi_initramfs() { return command_line::find_companion("simi-initramfs", "packaging"); }

fs::path find_corpus() {
  fs::path corpus = find_data("corpus", "corpus");
  if (fs::is_directory(corpus)) return corpus;
  throw std::runtime_error("the corpus is not at " + corpus.string() +
                           "; name it with --corpus, or name your scripts");
}

fs::path find_directives(const std::string& name) {
  if (fs::exists(name) && !fs::is_directory(name)) return name;
  const fs::path folder = find_data("with", "difftest/with");
  if (name.find('/') == std::string::npos && fs::is_regular_file(folder / name)) return folder / name;
  throw std::runtime_error(name + ": no such file, here or in " + folder.string());
}

std::string own_command() {
  const std::string name = program_invocation_name;
  return name.find('/') == std::string::npos ? name : fs::absolute(name).lexically_normal().string();
}

}  // namespace simi::difftest
