// The stand-in: the small interpreter of the programs that the lab puts in a sandbox. It is built into
// simi-difftest. The line after a program's #! says what it stands in for:
//
//   shell FILE [LOG]    `sh`: runs the command in FILE, and notes the arguments in LOG
//   run COMMAND...      runs COMMAND
//   busybox ASH WHOLE   runs ASH for `busybox ash` and `busybox sh`, and WHOLE for the other applets
//   record LOG NAME     a recorder; each further line is a reply:
//                       PATTERN TIMES STATUS log|'' OUTPUT halt|''
//
// Started under any other name than its own, it stands in for an image's busybox.
//
// It is not a shell script, since a shell would change the environment and the signals that it passes on.
#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "difftest/cases/text.h"
#include "difftest/sandbox/places.h"

namespace simi::difftest {
namespace {

using Words = std::vector<std::string>;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(const std::string& subject) {
  throw std::runtime_error(subject + ": " + std::strerror(errno));
}

File open_file(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) fail(path);
  return file;
}

std::string read_all(std::FILE* file) {
  std::string text;
  char buffer[4096];
  while (const std::size_t count = std::fread(buffer, 1, sizeof buffer, file)) text.append(buffer, count);
  return text;
}

std::string read_all(const std::string& path) { return read_all(open_file(path, "re").get()); }

[[noreturn]] void execute(const std::string& program, Words words, const Words& arguments) {
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execv(program.c_str(), pointers.data());
  fail(program);
}

// One write, so that the entries of a pipeline's processes stay whole.
void append_to(const std::string& log, const std::string& entry) {
  if (write(fileno(open_file(log, "ae").get()), entry.data(), entry.size()) < 0) fail(log);
}

std::string last_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

[[noreturn]] void run_shell(const Words& instructions, const std::string& called_as, Words arguments) {
  const Words command = split_words(read_all(instructions.at(1)));
  if (instructions.size() > 2) append_to(instructions[2], quote_words(arguments) + '\n');
  // Otherwise $0 would be the name of the shell under test, where a real system has "sh".
  const bool is_bare_command = arguments.size() == 2 && fnmatch("-*c*", arguments[0].c_str(), 0) == 0 &&
                               arguments[0].find_first_of("-o", 1) == std::string::npos &&
                               !arguments[1].starts_with('-');
  if (is_bare_command) arguments.push_back(last_name(called_as));
  execute(command.at(0), command, arguments);
}

[[noreturn]] void run_busybox(const Words& instructions, const std::string& called_as,
                              const Words& arguments) {
  const bool wants_shell =
      called_as.ends_with("busybox") && !arguments.empty() && (arguments[0] == "ash" || arguments[0] == "sh");
  if (wants_shell) execute(instructions.at(1), {"ash"}, {arguments.begin() + 1, arguments.end()});
  execute(instructions.at(2), {called_as}, arguments);
}

// `busybox mount` must reach the recorder, as `mount` does.
[[noreturn]] void run_image_busybox(const std::string& called_as, const Words& arguments) {
  const bool names_applet = last_name(called_as).starts_with("busybox") && !arguments.empty();
  const std::string applet = last_name(names_applet ? arguments[0] : called_as);
  const std::string recorder = std::string(kImageRecorders) + '/' + applet;
  if (!applet.empty() && access(recorder.c_str(), X_OK) == 0)
    execute(recorder, {applet}, {arguments.begin() + names_applet, arguments.end()});
  execute(std::string(kImageBusybox), {called_as}, arguments);
}

struct Reply {
  std::string pattern = "*";
  int times = 0;
  int status = 0;
  bool logs_stdin = false;
  std::string output;
  bool halts = false;
  int uses = 0;
};

// The last reply fits every call.
const Reply& choose_reply(std::vector<Reply>& replies, const Words& call) {
  std::string joined;
  for (std::size_t word = 1; word < call.size(); ++word)
    joined.append(word > 1 ? " " : "").append(call[word]);
  for (Reply& reply : replies) {
    const bool spent = reply.times > 0 && reply.uses >= reply.times;
    if (spent || fnmatch(reply.pattern.c_str(), joined.c_str(), 0) != 0) continue;
    ++reply.uses;
    return reply;
  }
  return replies.back();
}

int record(const std::vector<std::string_view>& lines, const std::string& log, const Words& call) {
  std::vector<Reply> replies;
  bool counts = false;
  for (std::size_t line = 2; line < lines.size(); ++line) {
    const Words words = split_words(lines[line]);
    replies.push_back({words.at(0), std::stoi(words.at(1)), std::stoi(words.at(2)), !words.at(3).empty(),
                       words.at(4), !words.at(5).empty()});
    counts |= replies.back().times > 0;
  }
  replies.emplace_back();

  // The log is the only state: going through it again tells which replies are spent.
  const std::string history = counts && access(log.c_str(), F_OK) == 0 ? read_all(log) : "";
  for (const std::string_view line : split_lines(history)) {
    if (line.substr(0, line.find(' ')) == quote_word(call[0])) choose_reply(replies, split_words(line));
  }
  const Reply& reply = choose_reply(replies, call);

  std::string entry = quote_words(call) + '\n';
  const std::string input = reply.logs_stdin ? read_all(stdin) : "";
  for (std::size_t at = 0; at < input.size(); ++at)
    entry.append(at == 0 || input[at - 1] == '\n' ? "< " : "").push_back(input[at]);
  if (!entry.ends_with('\n')) entry += '\n';
  append_to(log, entry);
  std::fwrite(reply.output.data(), 1, reply.output.size(), stdout);
  std::fflush(stdout);
  // Recorders exist only in a sandbox, whose PID namespace holds nothing but the run.
  if (reply.halts) {
    kill(-1, SIGKILL);
    raise(SIGKILL);
  }
  return reply.status;
}

int stand_in(const std::string& program, Words arguments) {
  const std::string text = read_all(program);
  const std::vector<std::string_view> lines = split_lines(text);
  const Words instructions = split_words(lines.at(1));
  if (instructions.at(0) == "shell") run_shell(instructions, program, arguments);
  if (instructions.at(0) == "run")
    execute(instructions.at(1), {instructions.begin() + 1, instructions.end()}, arguments);
  if (instructions.at(0) == "busybox") run_busybox(instructions, program, arguments);
  arguments.insert(arguments.begin(), instructions.at(2));
  return record(lines, instructions.at(1), arguments);
}

}  // namespace
}  // namespace simi::difftest

int main(int argc, char** argv) {
  try {
    if (argc > 0 && !std::string_view(argv[0]).ends_with("/stand-in"))
      simi::difftest::run_image_busybox(argv[0], {argv + 1, argv + argc});
    if (argc < 2) throw std::runtime_error("not to be run directly");
    return simi::difftest::stand_in(argv[1], {argv + 2, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simi-difftest stand-in: %s\n", error.what());
    return 126;
  }
}
