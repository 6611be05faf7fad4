#include "difftest/sandbox/temporary_folder.h"

#include <cstdlib>
#include <filesystem>

namespace simi::difftest {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  path = fs::weakly_canonical(fs::absolute(parent != nullptr && *parent != '\0' ? parent : "/tmp")) /
         "simi-difftest.XXXXXX";
  if (mkdtemp(path.data()) != nullptr) return;
  throw std::system_error(errno, std::generic_category(),
                          "cannot make a folder in " + fs::path(path).parent_path().string());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code error;
  fs::remove_all(path, error);
}

}  // namespace simi::difftest
