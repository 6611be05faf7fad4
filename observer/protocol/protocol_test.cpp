#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "observer/protocol/observed_case.h"

namespace simi::observer {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using namespace std::string_literals;
using nlohmann::json;

const std::string kBarrier = frame("A", Kind::kBarrier, nullptr);

std::string padded_frame(std::size_t body_bytes) {
  std::string body = kBarrier.substr(kHeaderBytes);
  body.resize(body_bytes, ' ');
  return frame(body);
}

// The state after an end of file, and the number of messages. Must not depend on how the bytes are cut up.
std::string decode(std::string_view bytes) {
  const auto in_pieces = [&](std::size_t size) {
    FrameDecoder decoder({});
    std::size_t messages = 0;
    for (std::size_t at = 0; at < bytes.size(); at += size)
      messages += decoder.feed(bytes.substr(at, size)).size();
    decoder.end_of_file();
    return std::string(name(decoder.state())) + " " + std::to_string(messages);
  };
  CHECK(in_pieces(1) == in_pieces(1'000'000));
  return in_pieces(512);
}

std::string repeat(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_CASE("a frame is magic, a big-endian length and the body") {
  CHECK(frame(std::string(258, 'x')).substr(0, 13) == "SIMIOBS1\0\0\1\2x"s);
}

TEST_CASE("a frame counts only when it is whole") {
  CHECK(decode("") == "closed 0");
  CHECK(decode(kBarrier) == "closed 1");
  for (std::size_t size = 1; size < kBarrier.size(); ++size)
    CHECK(decode(kBarrier.substr(0, size)) == "truncated 0");
}

TEST_CASE("nothing is parsed after a bad header") {
  CHECK(decode(kBarrier + "x" + kBarrier) == "bad-magic 1");
  CHECK(decode("SIMIOBS2" + kBarrier.substr(kMagic.size())) == "unknown-version 0");
}

TEST_CASE("a body must decode") {
  const std::string start = R"({"attempt":"A","kind":"report","content":)";
  for (const std::string& body :
       {""s, "[]"s, "7"s, start, start + "1}x", start + "1}\0x"s, start + "\"\xff\"}", start + "1e999}",
        start + repeat("[", 8000) + repeat("]", 8000) + "}", R"({"attempt":"A","kind":"report"})"s,
        R"({"attempt":1,"kind":"report","content":1})"s, R"({"attempt":"A","kind":"other","content":1})"s}) {
    CAPTURE(body);
    CHECK(decode(frame(body)) == "bad-body 0");
  }
}

TEST_CASE("each quota allows its limit and refuses one more") {
  CHECK(decode(padded_frame(16'384)) == "closed 1");
  CHECK(decode(padded_frame(16'385)) == "body-over-quota 0");
  CHECK(decode("SIMIOBS1\xff\xff\xff\xff") == "body-over-quota 0");
  CHECK(decode(repeat(kBarrier, 8)) == "closed 8");
  CHECK(decode(repeat(kBarrier, 9)) == "messages-over-quota 8");
  const std::string quarter = padded_frame(16'384 - kHeaderBytes);
  CHECK(decode(repeat(quarter, 4)) == "closed 4");
  CHECK(decode(repeat(quarter, 4) + "S") == "channel-over-quota 4");
  // The sentinel would have completed the last frame.
  CHECK(decode(repeat(quarter, 3) + padded_frame(16'385 - kHeaderBytes)) == "channel-over-quota 3");
}

struct LedgerFixture {
  Disposition send(std::size_t attempt, Kind kind, const std::string& content,
                   const std::string& blanks = "") {
    return ledger.enter({ledger.attempts()[attempt].id, kind, content, content + blanks});
  }
  Ledger ledger{2, {"1", "2"}};
};

TEST_CASE_FIXTURE(LedgerFixture, "a receipt needs the capture as well as the report") {
  send(0, Kind::kReport, "2");
  CHECK_FALSE(ledger.selected().received());
  send(0, Kind::kCapture, "1");
  CHECK(ledger.selected().received());
}

TEST_CASE_FIXTURE(LedgerFixture, "unexpected content makes no receipt") {
  send(0, Kind::kCapture, "1");
  send(0, Kind::kReport, "3");
  CHECK(ledger.selected().report == Part::kMismatched);
  CHECK_FALSE(ledger.selected().received());
}

TEST_CASE_FIXTURE(LedgerFixture, "a repeat must be the same bytes, and a conflict is for good") {
  send(0, Kind::kCapture, "1");
  send(0, Kind::kReport, "2");
  CHECK(send(0, Kind::kReport, "2") == Disposition::kDuplicate);
  CHECK(ledger.selected().received());
  CHECK(send(0, Kind::kReport, "2", " ") == Disposition::kConflict);
  CHECK(send(0, Kind::kReport, "2") == Disposition::kDuplicate);
  CHECK_FALSE(ledger.selected().received());
  CHECK(ledger.entries().size() == 5);
}

TEST_CASE_FIXTURE(LedgerFixture, "B needs its own capture and report, and is the last attempt") {
  send(0, Kind::kCapture, "1");
  ledger.select_next();
  CHECK(send(0, Kind::kReport, "2") == Disposition::kLate);
  send(1, Kind::kReport, "2");
  CHECK_FALSE(ledger.selected().received());
  send(1, Kind::kCapture, "1");
  CHECK(ledger.selected().received());
  CHECK_THROWS_AS(ledger.select_next(), std::out_of_range);
}

struct CaseFixture {
  CaseFixture() {
    std::string pattern = fs::temp_directory_path() / "observer-XXXXXX";
    folder = mkdtemp(pattern.data());
  }
  ~CaseFixture() { fs::remove_all(folder); }

  // The script finds `bytes` in the file "input".
  json observe(const std::string& script, const std::string& bytes,
               std::chrono::milliseconds final_wait = 60s) const {
    std::ofstream(folder / "input") << bytes;
    ObservedCase observed(
        folder,
        {"task", {"1", "2"}, {.argv = {"sh", "-c", script}}, {.receive = 60s, .final_wait = final_wait}});
    observed.receive();
    observed.finish();
    return read_record(folder / "result.json");
  }

  fs::path folder;
};

TEST_CASE_FIXTURE(CaseFixture, "a flooded channel is kept up to its quota and one sentinel byte") {
  const json result = observe("cat input >&3", repeat(padded_frame(16'000), 5));
  CHECK(result["channel"] == "channel-over-quota");
  CHECK(result["messages"].size() == 4);
  CHECK(fs::file_size(folder / "channel.bin") == 65'537);
}

TEST_CASE_FIXTURE(CaseFixture,
                  "messages past the quota are kept as bytes, and a foreign barrier stops nothing") {
  const json result = observe("cat input >&3", repeat(kBarrier, 20));
  CHECK(result["channel"] == "messages-over-quota");
  CHECK(result["messages"].size() == 8);
  CHECK(fs::file_size(folder / "channel.bin") == 20 * kBarrier.size());
}

TEST_CASE_FIXTURE(CaseFixture, "an output file stops at its quota") {
  CHECK(observe("head -c 2000000 /dev/zero", "")["output_truncated"] == true);
  CHECK(fs::file_size(folder / "stdout.bin") == 1'048'576);
}

TEST_CASE_FIXTURE(CaseFixture, "a child that outstays the final wait is killed, on the record") {
  const json result = observe("exec sleep 100 3>&-", "", 100ms);
  CHECK(result["exit"] == json{{"signal", SIGKILL}});
  CHECK(result["killed_by_observer"] == true);
  CHECK(read_record(folder / "boundary-1.json")["action"] == "wait");
  CHECK(read_record(folder / "boundary.json")["action"] == "kill");
}

TEST_CASE_FIXTURE(CaseFixture, "a record of a newer version is refused") {
  std::ofstream(folder / "record") << R"({"version": 2})";
  CHECK_THROWS_WITH(std::ignore = read_record(folder / "record"), doctest::Contains("has version 2"));
}

}  // namespace
}  // namespace simi::observer
