#include "observer/campaign/campaign.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "observer/protocol/observed_case.h"

namespace simi::observer {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::chrono::milliseconds kBriefly{150};

void make_move(Move move, ObservedCase& observed) {
  switch (move) {
    case Move::kReceive:
      observed.receive();
      return;
    case Move::kListenBriefly:
      observed.receive(liveness::Timeout(kBriefly));
      return;
    case Move::kSelectB:
      return observed.select_next();
    case Move::kRelease:
      return observed.release();
    case Move::kKill:
      return observed.kill();
  }
}

json expected_facts(const Case& test) {
  const Expectation& expected = test.expected;
  json facts = {{"channel", name(expected.channel)},
                {"exit", as_json(expected.exit)},
                {"capture", name(expected.capture)},
                {"selected", std::string(1, expected.selected)},
                {"selected_received", expected.received},
                {"local_file", expected.effect_written ? json(fmt::format("{}\n", test.name)) : json()},
                {"reports", expected.reports},
                {"opening_intact", true}};
  if (expected.alive_at_boundary) facts["end_observed_at_boundary"] = false;
  return facts;
}

json local_file(const fs::path& path) {
  std::ifstream file(path);
  if (!file) return nullptr;
  std::string text(Limits{}.read_bytes, '\0');  // More than is ever expected.
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  return text;
}

std::string report_dispositions(const json& result) {
  std::string list;
  for (const json& message : result.at("messages")) {
    if (message.at("kind") != name(Kind::kReport)) continue;
    list += (list.empty() ? "" : " ") + message.at("disposition").get<std::string>();
  }
  return list;
}

bool opening_intact(const json& opening, const json& result, std::string_view task) {
  const json& a = result.at("attempts").at(0).at("id");
  const json& b = result.at("attempts").at(1).at("id");
  return opening.at("task") == task && opening.at("attempts") == json::array({a, b}) &&
         opening.at("selected") == a && a != b;
}

// Read back from the folder, so that what is judged is what a reader of the evidence will find.
json observed_facts(const fs::path& folder, std::string_view task) {
  const json result = read_record(folder / "result.json");
  return {{"channel", result.at("channel")},
          {"exit", result.at("exit")},
          {"capture", result.at("attempts").at(0).at("capture")},
          {"selected", result.at("selected").get<std::string>().substr(0, 1)},
          {"selected_received", result.at("selected_received")},
          {"local_file", local_file(folder / kEffectFile)},
          {"reports", report_dispositions(result)},
          {"opening_intact", opening_intact(read_record(folder / "opening.json"), result, task)},
          {"end_observed_at_boundary", read_record(folder / "boundary.json").at("child_end_observed")}};
}

// Returns the discrepancies.
std::vector<std::string> run_case(const fs::path& folder, const Case& test, const fs::path& program) {
  const std::string task(test.name);
  const json expected = expected_facts(test);
  ObservedCase observed(folder,
                        {.task = task,
                         .expected = {json{{"task", task}}.dump(), json{{"wrote", kEffectFile}}.dump()},
                         .command = {.argv = {program, "play", task}}});
  for (const Move move : test.observer) make_move(move, observed);
  observed.finish();

  const json seen = observed_facts(folder, task);
  std::vector<std::string> discrepancies;
  for (const auto& [fact, value] : expected.items()) {
    if (seen.at(fact) == value) continue;
    discrepancies.push_back(fmt::format("{}: expected {}, saw {}", fact, value.dump(), seen.at(fact).dump()));
  }
  observed.evidence().record("verdict.json", {{"passed", discrepancies.empty()},
                                              {"expected", expected},
                                              {"observed", seen},
                                              {"discrepancies", discrepancies}});
  return discrepancies;
}

}  // namespace

int run_campaign(const fs::path& folder, std::span<const Case> cases, const fs::path& program) {
  json plan = json::object();
  for (const Case& test : cases) plan[std::string(test.name)] = expected_facts(test);
  const EvidenceFolder evidence(folder, "expectations.json", {{"cases", plan}});

  std::size_t passed = 0;
  std::size_t failed = 0;
  json failure;
  for (const Case& test : cases) {
    try {
      const std::vector<std::string> discrepancies = run_case(folder / test.name, test, program);
      ++(discrepancies.empty() ? passed : failed);
      fmt::print("{} {}\n", discrepancies.empty() ? "ok  " : "FAIL", test.name);
      for (const std::string& line : discrepancies) fmt::print("       {}\n", line);
      std::fflush(stdout);
    } catch (const std::exception& error) {
      fmt::print(stderr, "simi-observer: the instrument failed in {}: {}\n", test.name, error.what());
      failure = {{"case", test.name}, {"error", error.what()}};
      break;
    }
  }
  const std::size_t not_run = cases.size() - passed - failed;
  fmt::print("{} passed, {} failed{}\n", passed, failed,
             not_run > 0 ? fmt::format(", {} not run", not_run) : "");
  evidence.record(
      "summary.json",
      {{"passed", passed}, {"failed", failed}, {"not_run", not_run}, {"instrument_failure", failure}});
  if (not_run > 0) return 2;
  return failed > 0 ? 1 : 0;
}

}  // namespace simi::observer
