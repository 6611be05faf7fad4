// The part of the gateway for doing a utility's work in the shell. Nothing here waits, and nothing raises a
// signal unless this process would have become the utility anyway. Where it cannot promise that, or where a
// program could tell that it is not another process, it fails without an effect, and the real program runs.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "shell/exec/gateway.h"
#include "shell/state/parameters.h"

namespace simi {

class UtilityGateway;

// What the layer of utilities offers the executor.
struct UtilityShortcuts {
  // `name` is without a directory.
  bool (*knows)(std::string_view name);
  // Does the work of the program at `path`, and returns its status. Otherwise it leaves in `arguments` what
  // the program has yet to do.
  std::optional<int> (*run)(UtilityGateway& gateway, CString path, Arguments& arguments);
};

class UtilityGateway : Pinned {
 public:
  UtilityGateway(Shell& whole, Gateway& shell, Arena& scratch, Position position, bool input_is_private)
      : shell(shell),
        scratch(scratch),
        input_is_private(input_is_private),
        shell_(whole),
        position_(position) {}

  Gateway& shell;
  Arena& scratch;
  // Whether standard input was opened for this command alone.
  const bool input_is_private;

  // What the program would get.
  const char* const* environment();
  // Whether `path`, which is in a system directory, is the compiled program of its name and may be run.
  // `last_seen` spares the look inside while the file stays the same.
  static bool is_plain_program(CString path, std::string& last_seen);

  // These append a whole input of at most `most` bytes, and take nothing from it. `is_final` says that the
  // real program will not be asked to read it again.
  Result<> peek_at_file(CString path, Buffer& text, sys::FileStatus& status, size_t most, bool is_final);
  Result<> peek_at_input(Buffer& text, sys::FileStatus& status, size_t most);
  Result<> skip_input(size_t size);
  // Whether it is known that nobody will read what the utility leaves of its standard input.
  [[nodiscard]] bool is_last_reader() const;

  // Succeeds if standard output takes so many bytes, and then `status` describes it.
  Result<> prepare_output(size_t size, sys::FileStatus& status);
  // After prepare_output. It removes from `text` what it has written.
  Result<> write(std::string_view& text, const sys::FileStatus& status);

  Result<bool> is_directory(CString path);
  Result<std::string> read_link(CString path);
  Result<std::string> real_path(CString path);
  static Result<std::string> system_name(char letter);
  Result<mode_t> mode_mask();

  Result<> remove_file(CString path);
  // It gives up midway on a large one.
  Result<> remove_tree(CString path);
  Result<> rename(CString from, CString to);
  Result<> make_directory(CString path);
  Result<> remove_directory(CString path);
  // These two fail if the name is taken.
  Result<> make_file(CString path);
  Result<> make_link(CString text, CString path);
  Result<> change_mode(CString path, mode_t mode);

 private:
  Result<> use_path(CString path);
  Result<> change_path(CString path);
  [[nodiscard]] bool is_the_program() const;

  Shell& shell_;
  const Position position_;
};

}  // namespace simi
