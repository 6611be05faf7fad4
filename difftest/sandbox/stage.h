// The stage: a temporary folder with the shells under test, which every sandbox shows at /.simi.
// Copies are used, so a shell may lie anywhere on the machine and be rebuilt during a run.
#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "difftest/sandbox/image.h"
#include "difftest/sandbox/job.h"
#include "difftest/sandbox/shell_spec.h"
#include "difftest/sandbox/temporary_folder.h"

namespace simi::difftest {

// The machine's programs and libraries.
inline constexpr std::array kSystemFolders = {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"};
inline constexpr std::array kProgramFolders = {"/usr/local/sbin", "/usr/local/bin", "/usr/sbin",
                                               "/usr/bin",        "/sbin",          "/bin"};
bool is_system_path(std::string_view absolute_path);

// As a shell finds a command. Empty if there is no such executable file.
std::filesystem::path find_program(const std::string& name);

class Stage {
 public:
  // In an image, a shell without a command is the image's own. `extras` are further files for the stage.
  // Throws if a shell or an exposed path is missing.
  Stage(const std::vector<ShellSpec>& shells, const std::vector<std::string>& exposed, Site site,
        const std::vector<SuppliedFile>& extras);

  [[nodiscard]] Site site() const { return site_; }

  // Has this shell, which must be simi, count the lines that it runs. No run may be under way.
  void measure(std::optional<std::size_t> shell);
  [[nodiscard]] std::optional<std::size_t> measured() const { return measured_; }

  // The shell's command, with paths that hold where it runs.
  [[nodiscard]] const std::vector<std::string>& plain_command(std::size_t shell) const {
    return commands_.at(shell);
  }
  // The same, with the option that makes the measured shell count.
  [[nodiscard]] std::vector<std::string> command(std::size_t shell) const;
  // On the machine: a file with that command, and a folder with an `sh` that runs it.
  [[nodiscard]] std::string command_file(std::size_t shell) const;
  [[nodiscard]] std::string sh_folder(std::size_t shell) const;

  // Every sandbox gets those of all shells, so that a case cannot tell the shells apart by them.
  [[nodiscard]] const std::vector<Binding>& bindings() const { return bindings_; }
  [[nodiscard]] const std::vector<SuppliedFile>& replaced_programs() const { return replaced_programs_; }

  // The text of a program that the stand-in runs with these instructions.
  [[nodiscard]] std::string stand_in(const std::vector<std::string>& instructions) const;

  // A new empty folder on the machine.
  [[nodiscard]] std::string new_scratch() const;

 private:
  // These return where a run finds the file.
  std::string put(const SuppliedFile& file);
  std::optional<std::string> put_ash(const std::filesystem::path& path);  // Nothing unless it is a busybox.
  std::string put_binary(const std::string& place, const std::filesystem::path& original,
                         const std::string& bytes);
  std::string put_program(const std::filesystem::path& path);
  std::string with_staged_interpreter(std::string script);
  std::vector<std::string> put_command(const ShellSpec& shell);

  void put_command_file(std::size_t shell);
  void put_mentioned_files(const std::string& script, const std::filesystem::path& folder);
  void show_at_own_path(const std::filesystem::path& path);
  [[nodiscard]] bool is_shown(const std::filesystem::path& real) const;
  void reroute_busybox(const std::filesystem::path& path);
  [[nodiscard]] std::string staged_folder() const { return temporary_.path + "/stage"; }

  Site site_;
  std::optional<std::size_t> measured_;
  TemporaryFolder temporary_;
  std::string visible_folder_;
  std::set<std::string> staged_;
  std::vector<std::vector<std::string>> commands_;
  std::vector<Binding> bindings_;
  std::vector<SuppliedFile> replaced_programs_;
  mutable std::atomic<unsigned> scratches_ = 0;
};

}  // namespace simi::difftest
