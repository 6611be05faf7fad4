// unbounded-network and unbounded-wait: a call of a program that can wait for ever, without its time limit.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "liveness/check/rule.h"
#include "liveness/check/scan.h"
#include "script_reader/invocation.h"

namespace simi::liveness {
namespace {

using namespace reader;

struct Client {
  std::string_view names;
  OptionSyntax options;
  std::string_view bounds;
  std::string_view bounds_in_words;
  std::string_view instant;  // With one of these it waits for nothing.
  bool zero_is_a_limit = false;
};

// Of the long options that take a value, only those whose value could well begin with a dash are needed.
constexpr Client kNetworkClients[] = {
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

constexpr Client kWaitingClients[] = {
    {"ssh", {"BbcDEeFIiJLlmOoPpQRSWw", "", 2}, "ConnectTimeout", "-o ConnectTimeout", "-G -O -Q -V"},
    {"nc ncat netcat nc.openbsd nc.traditional",
     {"eGgIiMmOoPpqsTVWwXx", "--wait"},
     "-w --wait",
     "-w",
     "-h --help --version"},
    {"flock",
     {"Ew", "--conflict-exit-code --timeout --wait", 1},
     "-w --timeout --wait",
     "-w or -n",
     "-h -n -u -V --help --nb --nonblock --nonblocking --unlock --version",
     true},
};

// ssh's `-o "connecttimeout 5"` as an option of its own.
Option with_keyword(const Option& option) {
  static const RE2 keyword(R"((?i)\s*ConnectTimeout(?:\s*=\s*|\s+)(.*))", RE2::Latin1);
  std::string time;
  if (option.spelling != "-o" || !RE2::FullMatch(option.value_start, keyword, &time)) return option;
  return {"ConnectTimeout", option.value ? std::optional(time == "none" ? "0" : time) : std::nullopt};
}

// Empty if the call is bounded.
std::string complaint(const Client& client, const Invocation& call) {
  std::string_view note;
  for (const Option& written : read_arguments(call.words.subspan(1), client.options).options) {
    const Option option = with_keyword(written);
    if (is_listed(client.instant, option.spelling)) return "";
    if (!is_listed(client.bounds, option.spelling)) continue;
    if (client.zero_is_a_limit || !is_zero(option.value)) return "";
    note = " (0 means no limit)";
  }
  return fmt::format("{} without {} can wait for ever{}", call.program, client.bounds_in_words, note);
}

class ClientRule final : public Visitor {
 public:
  ClientRule(std::string_view kind, std::span<const Client> clients, Hits& hits)
      : kind_(kind), clients_(clients), hits_(hits) {}

  void check(const Script& script) {
    for (const Command* command : script.commands()) walk(*command, *this);
  }

  using Visitor::visit;
  bool visit(const Word& /*word*/) override { return hits_.may_descend(); }

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kSimple) {
      for (const Client& client : clients_) inspect(client, command.as<SimpleCommand>());
    }
    return hits_.may_descend();
  }

  void leave(const Command& command) override {
    if (command.kind == CommandKind::kFunctionDefinition)
      functions_.emplace(command.as<FunctionDefinition>().name);
  }

 private:
  void inspect(const Client& client, const SimpleCommand& command) {
    const Invocation call = find_invocation(command, client.names);
    if (!is_listed(client.names, call.program) || call.under_timeout) return;
    // A function of that name is judged by the call in its body.
    if (constant_text(command.words().front()) == call.program && functions_.contains(call.program)) return;
    if (std::string message = complaint(client, call); !message.empty()) {
      hits_.list.push_back({call.words.front().span.begin, kind_, std::move(message)});
    }
  }

  std::string_view kind_;
  std::span<const Client> clients_;
  Hits& hits_;
  std::set<std::string> functions_;
};

}  // namespace

void find_unbounded_network(const Script& script, Hits& hits) {
  ClientRule(kUnboundedNetwork, kNetworkClients, hits).check(script);
}

void find_unbounded_waits(const Script& script, Hits& hits) {
  ClientRule(kUnboundedWait, kWaitingClients, hits).check(script);
}

}  // namespace simi::liveness
