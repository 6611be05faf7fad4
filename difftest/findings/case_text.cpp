#include "difftest/findings/case_text.h"

#include <fmt/core.h>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

using Words = std::vector<std::string>;

Words directive_for(const SuppliedFile& file) {
  const std::string inside = std::string(kWorkingDirectory) + '/';
  const std::string path = file.path.starts_with(inside) ? file.path.substr(inside.size()) : file.path;
  if (file.type == FileType::kDirectory) return {"dir", path};
  if (file.type == FileType::kFifo) return {"fifo", path};
  if (file.type == FileType::kSymlink) return {"link", path, file.content};
  return {"file", path, fmt::format("mode={:o}", file.mode), file.content};
}

Words directive_for(const std::string& command, const Reply& reply) {
  Words words{"reply", command, "args=" + reply.arguments, fmt::format("status={}", reply.status)};
  if (reply.times > 0) words.push_back(fmt::format("times={}", reply.times));
  if (reply.logs_stdin) words.emplace_back("stdin=log");
  if (reply.halts) words.emplace_back("then=halt");
  words.push_back(reply.output);
  return words;
}

}  // namespace

std::string directives_of(const Case& test) {
  std::string text;
  const auto add = [&](const Words& words) { text += "#: " + quote_words(words) + '\n'; };
  const auto add_list = [&](const std::string& name, Words words) {
    words.insert(words.begin(), name);
    if (words.size() > 1) add(words);
  };
  if (!test.is_executed()) return "#: parse-only\n";
  const Directives& wanted = test.directives;
  if (test.via() != Via::kFile) add({"via", test.via() == Via::kStdin ? "stdin" : "command"});
  if (const auto& neighbours = test.script.neighbours)
    add({"copy", std::string(kScriptFolder), std::filesystem::canonical(neighbours->folder)});
  if (test.script.neighbours || !test.path().starts_with("/script/")) add({"path", test.path()});
  if (wanted.starts_beside_script.value_or(false)) add({"start", "beside-script"});
  if (wanted.as_root) add({"user", *wanted.as_root ? "root" : "user"});
  if (wanted.timeout) add({"timeout", fmt::format("{}", wanted.timeout->count() / 1000.0)});
  add_list("args", wanted.arguments.value_or(Words()));
  add_list("env", wanted.environment);
  add_list("real", wanted.real_commands);
  add_list("ignore", wanted.ignored_names);
  if (wanted.input && !wanted.input->empty()) add({"stdin", *wanted.input});
  for (const SuppliedFile& file : wanted.files) add(directive_for(file));
  for (const Recorder& recorder : wanted.recorders) {
    if (recorder.replies.empty()) add({"record", recorder.command});
    for (const Reply& reply : recorder.replies) add(directive_for(recorder.command, reply));
  }
  for (const NormalizingRule& rule : wanted.rules) add({"normalize", rule.pattern, rule.replacement});
  return text;
}

}  // namespace simi::difftest
