// The parts of `boot` that need no machine.
#include <doctest/doctest.h>

#include "difftest/boot/alignment.h"
#include "difftest/boot/console.h"
#include "difftest/boot/guest_report.h"
#include "difftest/boot/shells_used.h"

namespace simi::difftest {
namespace {

struct Screen {
  Dialogue dialogue;
  Console console{dialogue};

  // Byte by byte, as a serial port gives it. Returns what is typed.
  std::string show(std::string_view text) {
    console.begin();
    return go_on(text);
  }
  std::string go_on(std::string_view text) {
    for (const char& byte : text) console.add({&byte, 1}, true);
    std::string keys;
    for (std::string key; !(key = console.at_rest()).empty(); keys += key) CHECK(key.size() == 1);
    return keys;
  }
};

std::optional<BootEnd> end_of(std::string_view text) {
  Screen screen;
  screen.show(text);
  return screen.console.end();
}

bool agrees(const std::string& first, const std::string& again, const std::string& seen,
            const std::string& side_by_side = "") {
  Variation variation(lines_in(first));
  variation.learn(lines_in(again), lines_in(side_by_side));
  return variation.aligned(lines_in(seen)) == first;
}

BootState state_with(const std::vector<std::pair<std::string, std::string>>& files) {
  BootState state;
  for (const auto& [name, content] : files) {
    state.seen.tree[name] = {.content = content};
    state.names.push_back(name);
  }
  return state;
}

}  // namespace

TEST_CASE("the kernel's lines are taken out, also from inside a script's") {
  Screen screen;
  screen.console.add("SeaBIOS\r\n", false);
  screen.show("Starting a: [    1.250000] eth0: link up\r\nOK\r\n[   12.000001][    T1] more\r\nnext\r\n");
  CHECK(screen.console.text() == "Starting a: OK\nnext\n");
  screen.go_on("[   13.000000] Kernel panic - not syncing: no init\r\n");
  CHECK(screen.console.panic() == "Kernel panic - not syncing: no init");
}

TEST_CASE("a prompt is an unfinished line at which the machine rests") {
  CHECK(end_of("box login: ") == BootEnd::kLoginPrompt);
  CHECK(end_of("\r\nPlease press Enter to activate this console. ") == BootEnd::kLoginPrompt);
  CHECK(end_of("/ # \x1b[6n") == BootEnd::kShellPrompt);
  CHECK(end_of("(initramfs) \x1b[6n") == BootEnd::kRescuePrompt);
  CHECK(end_of("Dropping to debug shell.\r\n\r\ndracut:/# ") == BootEnd::kRescuePrompt);
  CHECK_FALSE(end_of("Last login: today\r\n# \r\n"));
  CHECK_FALSE(end_of("Starting login: "));
}

TEST_CASE("a rescue prompt is no arrival, and with --until only its line is") {
  Dialogue dialogue;
  CHECK(dialogue.arrives_at(BootEnd::kPowerOff));
  CHECK_FALSE(dialogue.arrives_at(BootEnd::kRescuePrompt));
  CHECK_FALSE(dialogue.arrives_at(BootEnd::kReboot));
  dialogue.until.emplace("x");
  CHECK_FALSE(dialogue.arrives_at(BootEnd::kPowerOff));
}

TEST_CASE("the console is compared up to the line of --until") {
  Screen screen{{Pattern("^all done$")}};
  screen.show("box login: ");
  CHECK_FALSE(screen.console.end());
  screen.go_on("\r\n\x1b[1mall done\x1b[0m\r\nlater\r\nmore");
  CHECK(screen.console.end() == BootEnd::kLine);
  CHECK(screen.console.text() == "box login: \n\x1b[1mall done\x1b[0m\n");
}

TEST_CASE("two shells' greetings and prompts are alike") {
  Screen ash;
  ash.show(
      "up\r\n\r\n\r\nBusyBox v1.35.0 (Debian) built-in shell (ash)\r\nEnter 'help' for a list.\r\n\r\n"
      "sh: can't access tty; job control turned off\r\n/ # \x1b[6n");
  Screen other;
  other.show("up\r\n# \x1b[?2004h");
  CHECK(ash.console.text() == other.console.text());
}

TEST_CASE("answers are typed in order, each once") {
  Screen screen{{std::nullopt, {{Pattern("phrase: $"), "a\r"}, {Pattern("phrase: $"), "b\r"}}}};
  CHECK(screen.show("# ").empty());
  CHECK_FALSE(screen.console.end());
  CHECK(screen.go_on("\r\nPassphrase: ") == "a\r");
  CHECK(screen.go_on("").empty());
  CHECK(screen.go_on("\r\nPassphrase: ") == "b\r");
  screen.go_on("\r\n# ");
  CHECK(screen.console.end() == BootEnd::kShellPrompt);
}

TEST_CASE("marks name the lines that were written side by side") {
  Screen screen;
  screen.show("one\r\n\x1etwo\r\nthree\r\n");
  CHECK(screen.console.text() == "one\ntwo\nthree\n");
  CHECK(screen.console.side_by_side() == "two\n");
}

TEST_CASE("only the words that vary are set aside") {
  CHECK(agrees("pid 80 is a\n", "pid 117 is a\n", "pid 7 is a\n"));
  CHECK_FALSE(agrees("pid 80 is a\n", "pid 117 is a\n", "pid 7 is b\n"));
  CHECK_FALSE(agrees("pid 80 is a\n", "pid 117 is a\n", "pid none is a\n"));
  CHECK_FALSE(agrees("pid 80 is a\n", "pid 80 is a\n", "pid 7 is a\n"));
  CHECK(agrees("  80 at 12:00:03, 1.02 s\n", " 117 at 13:01:10, 2.04 s\n", "   7 at 12:00:02, 0.70 s\n"));
  CHECK(agrees("made tmp.aB3xyz\n", "made tmp.Qq9abc\n", "made tmp.123456\n"));
}

TEST_CASE("a line that is all noise stands for one line, and not for any") {
  CHECK(agrees("80\n1\n", "117\n1\n", "1\n1\n"));
  CHECK_FALSE(agrees("80\n1\n", "117\n1\n", "7\n2\n"));
  CHECK_FALSE(agrees("80\n1\n", "117\n1\n", "1\n"));
}

TEST_CASE("random values may look more regular than they are") {
  CHECK(agrees("52:a4 0f 13 c9\n", "52:a4 7e 48 d0\n", "52:a4 11 ff 00\n"));
  CHECK(agrees("key PSHEZMW2nyGp=\n", "key y2vsTazi8Xfz=\n", "key X1/YD6ub+jSn=\n"));
  CHECK_FALSE(agrees("key PSHEZMW2nyGp=\n", "key y2vsTazi8Xfz=\n", "key X1/YD6ub jSn=\n"));
}

TEST_CASE("order counts, unless lines were written side by side or seen to move") {
  const std::string text = "begin\na up\nb up\nend\n";
  const std::string swapped = "begin\nb up\na up\nend\n";
  CHECK_FALSE(agrees(text, text, swapped));
  CHECK(agrees(text, text, swapped, "a up\n"));
  CHECK(agrees(text, swapped, swapped));
  CHECK_FALSE(agrees(text, text, "end\na up\nb up\nbegin\n", "a up\nb up\n"));
  CHECK_FALSE(agrees(text, swapped, "begin\nb up\nc up\nend\n", "a up\nb up\n"));
  CHECK(agrees("a 5\nb 6\n", "a 7\nb 8\n", "b 1\na 2\n", "a 7\n"));
}

TEST_CASE("one service may write into another's line") {
  const std::string text = "a: OK\nb up\n";
  CHECK(agrees(text, text, "a: b up\nOK\n", text));
  CHECK_FALSE(agrees(text, text, "a: b up\nOK\n"));
  CHECK_FALSE(agrees(text, text, "a: b up\nFAILED\n", text));
}

TEST_CASE("the wording of a shell's message is forgiven, and a message too many is not") {
  const std::string text = "/init: cd: line 3: can't cd to /x\n";
  CHECK(agrees(text, text, "/init: line 3: cd: /x: No such file or directory\n"));
  CHECK_FALSE(agrees(text, text, text + "/init: line 4: x: not found\n"));
}

TEST_CASE("temporary files are paired in the order in which they were made") {
  const BootState first =
      state_with({{"/tmp/tmp.zzz", "1\n"}, {"/tmp/tmp.aaa", "2\n"}, {"/run/pid", "80\n"}});
  Alignment alignment(first);
  alignment.learn(state_with({{"/tmp/tmp.bbb", "1\n"}, {"/tmp/tmp.ccc", "2\n"}, {"/run/pid", "117\n"}}));
  const auto tree = [&](const std::string& second) {
    return alignment
        .aligned(state_with({{"/tmp/tmp.yyy", "1\n"}, {"/tmp/tmp.ddd", second}, {"/run/pid", "7\n"}}))
        .tree;
  };
  CHECK(tree("2\n") == first.seen.tree);
  CHECK(tree("3\n") != first.seen.tree);
}

TEST_CASE("of a file that is no text and varies, the size is compared") {
  const BootState first = state_with({{"/seed", "\1\n\2"}, {"/same", "\1"}});
  Alignment alignment(first);
  alignment.learn(state_with({{"/seed", "\3\4\5"}, {"/same", "\1"}}));
  CHECK(alignment.aligned(state_with({{"/seed", "\n\n\n"}, {"/same", "\1"}})).tree == first.seen.tree);
  CHECK(alignment.aligned(state_with({{"/seed", "\1"}, {"/same", "\1"}})).tree != first.seen.tree);
  CHECK(alignment.aligned(state_with({{"/seed", "\1\n\2"}, {"/same", "\2"}})).tree != first.seen.tree);
}

TEST_CASE("simi must have run a script") {
  const ShellStart command{"/bin/sh", {"/bin/sh", "-c", "exec getty"}, true};
  const ShellStart in_ash{"/bin/busybox", {"/bin/busybox", "ash", "-o", "errexit", "/etc/rc", "boot"}};
  CHECK_FALSE(ShellsUsed({{"/bin/sh", {"-sh"}, true}}).proves_simi());
  CHECK(ShellsUsed({command}).proves_simi());
  CHECK_FALSE(ShellsUsed({command, in_ash}).proves_simi());
  const ShellsUsed both(
      {{"/bin/sh", {"/bin/sh", "-e", "/init"}, true}, in_ash, {"/bin/ssh", {"ssh", "host"}}});
  CHECK(both.proves_simi());
  CHECK(both.notes() == std::vector<std::string>{"simi ran 1 script (/init)",
                                                 "still ran in another shell: /etc/rc (busybox)"});
}

TEST_CASE("the helper's entries make a tree") {
  GuestReport report;
  report.add(
      R"([["file","/a%20%22b",33188,5,0,9,1,"x%0A%00"],["file","/etc",16877,0,0,2,0,0,0],["kept","/etc"],)"
      R"(["removed","/old"],["log","<6>[ 1.000000] the kernel%0A<30>[ 2.000000] dracut: up%0A"],["whole"]])");
  CHECK(report.tree.at("/a \"b") ==
        TreeEntry{FileType::kRegular, 0644, std::string("x\n\0", 3), false, "5:0"});
  CHECK(report.tree.at("/old").type == FileType::kRemoved);
  CHECK(report.tree.at(kLogFile).content == "dracut: up\n");
  CHECK_FALSE(report.tree.contains("/etc"));
  CHECK(report.what_is_missing.empty());
  report.add(R"([["unread","/mnt"]])");
  CHECK(report.what_is_missing == "/mnt could not be read");
}

}  // namespace simi::difftest
