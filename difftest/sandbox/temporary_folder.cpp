#include "difftest/sandbox/temporary_folder.h"

#include <cstdlib>
#include <filesystem>

#include "difftest/sandbox/tree.h"

namespace simi::difftest {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  path = fs::weakly_canonical(fs::absolute(parent != nullptr && *parent != '\0' ? parent : "/tmp")) /
         (std::string(kPrefix) + "XXXXXX");
  if (mkdtemp(path.data()) != nullptr) return;
  throw std::system_error(errno, std::generic_category(),
                          "cannot make a folder in " + fs::path(path).parent_path().string());
}

TemporaryFolder::~TemporaryFolder() {
  try {
    remove_tree(path);
  } catch (const std::system_error&) {
    // Nothing more can be done, and the run's results stand.
  }
}

}  // namespace simi::difftest
