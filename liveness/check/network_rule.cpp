// unbounded-network: a transfer that can wait for ever.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "liveness/check/invocation.h"
#include "liveness/check/rule.h"
#include "liveness/check/scan.h"

namespace simi::liveness {
namespace {

struct Client {
  std::string_view name;
  OptionSyntax options;
  std::string_view bounds;
  std::string_view bounds_in_words;
  std::string_view offline;  // With one of these it only prints about itself.
};

// Of the long options that take a value, only those whose value could well begin with a dash are needed.
constexpr Client kClients[] = {
    {"curl",
     {"AbcCdDeEFHKmoPQrtTuUwxXyYz",
      "--connect-timeout --max-time --config --cookie --data --data-ascii --data-binary --data-raw "
      "--data-urlencode --dump-header --form --form-string --header --json --output --referer --request "
      "--upload-file --url --user --user-agent --write-out"},
     "-m --max-time --connect-timeout",
     "--max-time, -m or --connect-timeout",
     "-h -M -V --help --manual --version"},
    {"wget",
     {"aABDeiIlnoOPQRtTUwXY",
      "--timeout --body-data --directory-prefix --header --output-document --output-file --password "
      "--post-data --referer --user --user-agent"},
     "-T --timeout",
     "-T or --timeout",
     "-h -V --help --version"},
};

// Empty if the call is bounded.
std::string complaint(const Client& client, std::span<const Word> arguments) {
  std::string_view note;
  for (const Option& option : read_options(arguments, client.options)) {
    if (is_listed(client.offline, option.spelling)) return "";
    if (!is_listed(client.bounds, option.spelling)) continue;
    if (!is_zero(option.value)) return "";
    note = " (0 means no limit)";
  }
  return fmt::format("{} without {} can wait for ever{}", client.name, client.bounds_in_words, note);
}

class NetworkRule final : public Visitor {
 public:
  explicit NetworkRule(Hits& hits) : hits_(hits) {}

  using Visitor::visit;
  bool visit(const Word& /*word*/) override { return hits_.may_descend(); }

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kSimple) inspect(command.as<SimpleCommand>());
    return hits_.may_descend();
  }

  void leave(const Command& command) override {
    if (command.kind == CommandKind::kFunctionDefinition)
      functions_.emplace(command.as<FunctionDefinition>().name);
  }

 private:
  void inspect(const SimpleCommand& command) {
    const Invocation call = find_invocation(command);
    const Client* client = std::ranges::find(kClients, call.program, &Client::name);
    if (client == std::end(kClients) || call.under_timeout) return;
    // A function of that name is judged by the call in its body.
    if (constant_text(command.words().front()) == call.program && functions_.contains(call.program)) return;
    if (std::string message = complaint(*client, call.words.subspan(1)); !message.empty()) {
      hits_.list.push_back({call.words.front().span.begin, kUnboundedNetwork, std::move(message)});
    }
  }

  Hits& hits_;
  std::set<std::string> functions_;
};

}  // namespace

void find_unbounded_network(const Script& script, Hits& hits) {
  NetworkRule rule(hits);
  for (const Command* command : script.commands()) walk(*command, rule);
}

}  // namespace simi::liveness
