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
  if (test.parse_only) return "#: parse-only\n";
  if (test.via != Via::kFile) add({"via", test.via == Via::kStdin ? "stdin" : "command"});
  if (!test.script_path.starts_with("/script/")) add({"path", test.script_path});
  if (test.as_root) add({"user", *test.as_root ? "root" : "user"});
  if (test.timeout) add({"timeout", fmt::format("{}", test.timeout->count() / 1000.0)});
  add_list("args", test.arguments);
  add_list("env", test.environment);
  add_list("real", test.real_commands);
  if (!test.input.empty()) add({"stdin", test.input});
  for (const SuppliedFile& file : test.files) add(directive_for(file));
  for (const Recorder& recorder : test.recorders) {
    if (recorder.replies.empty()) add({"record", recorder.command});
    for (const Reply& reply : recorder.replies) add(directive_for(recorder.command, reply));
  }
  for (const NormalizingRule& rule : test.rules) add({"normalize", rule.pattern, rule.replacement});
  return text;
}

}  // namespace simi::difftest
