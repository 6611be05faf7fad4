#include "recorder/exports.h"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "recorder/summary.h"
#include "script_reader/printable.h"

namespace simi::recorder {
namespace {

using reader::printable;

// For printable text, which is UTF-8 without control characters.
std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += byte;
  }
  return quoted + '"';
}

std::string joined_chain(Place place) {
  std::string text;
  for (const std::string& link : chain_text(place)) text += (text.empty() ? "" : ", called from ") + link;
  return text;
}

// A semicolon would begin another frame.
std::string frame_text(std::string text) {
  for (std::size_t at = 0; (at = text.find(';', at)) != std::string::npos;) text.replace(at, 1, "\\x3b");
  return text;
}

std::string stack_text(const Call* call) {
  std::string stack;
  for (; call != nullptr; call = call->from.call)
    stack.insert(
        0, frame_text(call->function->empty() ? file_text(call->file) : printable(*call->function)) + ';');
  return stack;
}

}  // namespace

TraceEvents::TraceEvents(std::ostream& out) : out_(out) { out_ << kHead << R"("traceEvents":[)"; }

void TraceEvents::write(const std::string& event) { out_ << std::exchange(separator_, ",\n") << event; }

void TraceEvents::add(const Span& span) {
  const std::string name = json_string(span_text(span));
  const char* const category = span.use == Use::kShell  ? "shell"
                               : span.use == Use::kWait ? "wait"
                                                        : "program";
  // Only a program's name is a path, and a process is named after what it runs.
  if (span.use != Use::kWait || is_sleep(*span.name)) {
    write(fmt::format(R"({{"ph":"M","name":"process_name","pid":{0},"tid":{0},"args":{{"name":{1}}}}})",
                      span.pid, name));
  }
  write(fmt::format(R"({{"ph":"X","name":{1},"cat":"{2}","pid":{0},"tid":{0},"ts":{3},"dur":{4},)"
                    R"("args":{{"what":{5},"at":{6},"ended":{7}}}}})",
                    span.pid, name, category, span.begin / 1000, (span.end - span.begin) / 1000,
                    json_string(printable(*span.name)), json_string(joined_chain(span.place)),
                    !span.is_unfinished));
}

void TraceEvents::finish(const Profile& profile) {
  for (const auto& [ending, occurrences] : profile.endings) {
    write(fmt::format(
        R"({{"ph":"i","s":"t","name":"{1}","cat":"ending","pid":{0},"tid":{0},"ts":{2},)"
        R"("args":{{"at":{3}}}}})",
        occurrences.last_pid,
        ending.how == Ending::How::kNever ? "never ended" : fmt::format("status {}", ending.status),
        occurrences.last_time / 1000, json_string(joined_chain(ending.place))));
  }
  out_ << "\n]}\n";
}

// The tools that read this add up equal stacks.
void write_folded(const Profile& profile, std::ostream& out) {
  for (const auto& [account, cost] : profile.accounts) {
    const std::uint64_t microseconds = (cost.time + 500) / 1000;
    if (microseconds == 0) continue;
    out << stack_text(account.place.call) << frame_text(place_text(account.place));
    if (!account.name->empty()) out << ';' << frame_text(printable(*account.name));
    out << (is_wait(account) ? " (waiting) " : " ") << microseconds << '\n';
  }
}

std::string source_of(const std::string& path, const reader::RootFolder& root) {
  constexpr std::size_t kLongestScript = 16 << 20;
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return "";
  try {
    std::string text = root.content_of(path, kLongestScript + 1);
    return text.size() > kLongestScript ? "" : std::move(text);
  } catch (const std::system_error&) {
    return "";
  }
}

std::vector<std::string> write_lcov(const LineCounts& counts, const reader::RootFolder& root,
                                    bool is_temporary, std::ostream& out) {
  std::vector<std::string> warnings;
  for (const auto& [path, run] : counts.files()) {
    if (run.empty()) continue;
    const auto leave_out = [&, &path = path](const char* why) {
      warnings.push_back(fmt::format("the coverage leaves out {}: {}", printable(path), why));
    };
    const std::string text = source_of(path, root);
    if (text.empty()) {
      leave_out("its text cannot be read; --root says where the scripts are");
      continue;
    }
    std::vector<std::pair<std::uint32_t, std::uint64_t>> lines;
    std::size_t found = 0;
    for (const std::uint32_t line : executable_lines(text)) {
      const auto count = run.find(line);
      found += count != run.end() ? 1 : 0;
      lines.emplace_back(line, count != run.end() ? count->second : 0);
    }
    const std::string file = is_temporary ? root.resolve(path) : root.on_machine(path).native();
    if (file.find_first_of("\r\n") != std::string::npos) {
      leave_out("lcov's format cannot hold its name");
    } else if (found < run.size()) {
      leave_out("the file is not the one that ran");
    } else {
      out << lcov_record(file, lines);
    }
  }
  return warnings;
}

}  // namespace simi::recorder
