#include "difftest/cli/locations.h"

#include <cerrno>

#include "difftest/sandbox/stage.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

fs::path own_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace

std::string find_simi() {
  for (const char* place : {"simi", "../shell/simi"}) {
    if (const fs::path found = find_program(own_folder() / place); !found.empty()) return found;
  }
  return "simi";
}

fs::path find_corpus() {
  fs::path installed = (own_folder() / SIMI_CORPUS_FROM_BINDIR).lexically_normal();
  if (fs::is_directory(installed)) return installed;
  for (fs::path folder = own_folder(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "difftest/meson.build") && fs::is_directory(folder / "corpus"))
      return folder / "corpus";
  }
  throw std::runtime_error("the corpus is not at " + installed.string() +
                           "; name it with --corpus, or name your scripts");
}

std::string own_command() {
  const std::string name = program_invocation_name;
  return name.find('/') == std::string::npos ? name : fs::absolute(name).lexically_normal().string();
}

}  // namespace simi::difftest
