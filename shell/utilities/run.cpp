#include "shell/utilities/run.h"

namespace simi::utilities {

Error depends_on_build() { return error("it depends on how busybox was built"); }

Arguments Run::inputs(Arguments operands) {
  static constexpr CString kStandardInput[] = {"-"};
  return operands.empty() ? kStandardInput : operands;
}

Result<std::string_view> Run::read(CString operand) {
  input_.clear();
  const size_t most = largest_input - size_read_;
  SIMI_TRY(operand == "-" ? gateway.read_input(input_, most) : gateway.read_file(operand, input_, most));
  if ((size_read_ += input_.size()) > largest_input) return Error{EFBIG};
  return input_.view();
}

Result<std::string_view> Run::read_text(CString operand) {
  Result<std::string_view> text = read(operand);
  if (text && !is_ascii_text(*text)) return error("its input is not ASCII text");
  return text;
}

// From a pipe, any program takes at least 1,024 bytes with its first read.
Result<> Run::stop_early() const { return gateway.shared_input_read() > 1024 ? kForProgram : Result<>(); }

void Run::write_line(std::string_view text) {
  output.append(text);
  output.push_back('\n');
}

Decision Run::print(int status) const { return {Printout{output.view(), status}}; }

Result<> Run::plan(const Effect& effect) {
  constexpr size_t kMostEffects = 128;
  if (effects_.size() == kMostEffects) return Error{E2BIG};
  effects_.push_back(effect);
  return {};
}

Decision Run::act() const { return {gateway.scratch.copy<Effect>(effects_)}; }

}  // namespace simi::utilities
