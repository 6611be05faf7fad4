#include "shell/utilities/run.h"

#include "shell/base/text.h"
#include "shell/expand/fields.h"

namespace simi::utilities {

Arguments Run::inputs(Arguments operands) {
  static constexpr CString kStandardInput[] = {"-"};
  return operands.empty() ? kStandardInput : operands;
}

Result<std::string_view> Run::read(CString operand, bool is_final) {
  input_.clear();
  sys::FileStatus status;
  const size_t most = largest_input - size_read_;
  if (operand != "-") {
    SIMI_TRY(gateway.peek_at_file(operand, input_, status, most, is_final));
  } else {
    if (size_of_standard_input_) return kForProgram;
    SIMI_TRY(gateway.peek_at_input(input_, status, most));
    size_of_standard_input_ = input_.size();
    // From a pipe, any program takes at least 1,024 bytes with its first read.
    leaves_shared_input_ = S_ISREG(status.st_mode) ? !gateway.input_is_private
                                                   : input_.size() > 1024 && !gateway.is_last_reader();
  }
  if ((size_read_ += input_.size()) > largest_input) return kForProgram;
  if (S_ISREG(status.st_mode)) files_.push_back({status.st_dev, status.st_ino});
  return input_.view();
}

Result<std::string_view> Run::read_text(CString operand) {
  const Result<std::string_view> text = read(operand);
  return !text || is_ascii_text(*text) ? text : kForProgram;
}

Result<> Run::stop_early() const { return leaves_shared_input_ ? kForProgram : Result<>(); }

void Run::write_line(std::string_view text) {
  output.append(text);
  output.push_back('\n');
}

Error Run::leave_to_program(Arguments operands, const CString& next) {
  Fields rest(gateway.scratch);
  for (const CString& argument : arguments) {
    if (&argument < operands.data() || &argument >= &next) rest.push(argument);
  }
  arguments = rest.all();
  return kForProgram;
}

Result<int> Run::finish(int status) {
  std::string_view unwritten = output.view();
  Result<> done;
  if (has_output) {
    sys::FileStatus target;
    SIMI_TRY(gateway.prepare_output(output.size(), target));
    for (const File& file : files_) {
      if (file.device == target.st_dev && file.inode == target.st_ino) return kForProgram;
    }
    done = gateway.write(unwritten, target);
    if (!done && unwritten.size() == output.size()) return kForProgram;
  }
  const char* const step = done ? "read" : "write";
  if (done && size_of_standard_input_) done = gateway.skip_input(*size_of_standard_input_);
  if (done) return status;
  gateway.shell.report({arguments[0], ": ", step, " error: ", done.error().message()});
  // For grep and expr, 1 is an answer.
  return arguments[0].ends_with("grep") || arguments[0].ends_with("expr") ? 2 : 1;
}

}  // namespace simi::utilities
