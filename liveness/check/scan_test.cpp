#include "liveness/check/scan.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace simi::liveness {
namespace {

constexpr OptionalRules kAll{.polls = true, .waits = true};

// "line:column class" for each finding.
std::string found(std::string_view script) {
  std::string text;
  for (const Finding& finding : scan("x", script, kAll)) {
    text += fmt::format("{}{}:{} {}", text.empty() ? "" : ", ", finding.line, finding.column, finding.kind);
  }
  return text;
}

void expect_one(std::string_view kind, std::initializer_list<std::string> scripts) {
  for (const std::string& script : scripts) {
    CAPTURE(script);
    const std::vector<Finding> findings = scan("x", script, kAll);
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].kind == kind);
  }
}

void expect_clean(std::initializer_list<std::string> scripts) {
  for (const std::string& script : scripts) {
    CAPTURE(script);
    CHECK(found(script).empty());
  }
}

TEST_CASE("a client is seen however it is named") {
  expect_one(kUnboundedNetwork, {"curl u", "wget u", "/usr/bin/curl u", "\"$bin\"/curl u", "~/bin/curl u",
                                 "\\curl u", "'cu'rl u", "X=1 curl u", ">f curl u"});
}

TEST_CASE("a client is seen behind wrappers and their options") {
  expect_one(kUnboundedNetwork, {"sudo curl u", "sudo -Eu root curl u", "sudo --user \"$u\" -- curl u",
                                 "sudo X=1 curl u", "exec curl u", "command curl u", "command -p curl u",
                                 "env X=1 curl u", "env -i -u Y X=\"$x\" curl u", "env - curl u",
                                 "nice -n 5 nohup curl u", "busybox wget u", "xargs -n1 -I {} curl {}",
                                 "chroot /mnt wget u", "flock -w 5 /lock curl u", "timeout 0 curl u"});
}

TEST_CASE("a client is seen wherever a command can stand") {
  expect_one(kUnboundedNetwork,
             {"x=$(curl u)", "x=`curl u`", "echo \"a $(curl u)\"", "echo \"`curl u`\"",
              "cat <<E\n$(curl u)\nE", "cat <<-E\n\t`curl u`\n\tE", ": ${x:-$(curl u)}",
              ": $(($(curl u) + 1))", "cat <(curl u)", "cat >\"$(curl u)\"", "if ! curl u; then :; fi",
              "a | curl u", "f() { curl u; }", "case $(curl u) in *) ;; esac",
              "for x in $(curl u); do :; done", "timeout 5 echo $(curl u)", "curl -m 5 $(curl u)"});
}

TEST_CASE("text that only mentions a client is no call") {
  expect_clean({"# curl u",
                "echo curl u",
                "echo '$(curl u)'",
                "echo \"\\$(curl u)\"",
                "cat <<'E'\n$(curl u)\nE",
                "cat <<E\ncurl u\nE",
                "command -v curl",
                "command -pV wget",
                "which curl",
                "sudo apt install curl",
                "sudo -u curl id",
                "curl=1",
                "curly u",
                "${x}curl u",
                "curl/get u",
                "case x in curl) ;; esac",
                "curl --version",
                "wget --help",
                "sudo",
                "timeout 5",
                "env X=1"});
}

TEST_CASE("a bound is seen in every spelling") {
  expect_clean({"curl -m 5 u", "curl -m5 u", "curl -fsSm 5 u", "curl u --max-time 0.5",
                "curl --connect-timeout \"$t\" u", "curl -m\"$t\" u", "curl \\\n -m 5 u", "curl -o - -m 5 u",
                "curl -o\"$f\" -m 5 u", "curl -da= -m 5 u", "wget -T 5 u", "wget -qT5 u",
                "wget --timeout=$t u", "wget --timeout 5 u", "timeout 10 curl u",
                "timeout -s KILL \"$t\" sudo curl u", "sudo timeout 1m wget u"});
}

TEST_CASE("what only looks like a bound is none") {
  expect_one(kUnboundedNetwork,
             {"curl -omine u", "curl -H -m u", "curl --data -m u", "curl --max-redirs 5 u", "curl -- -m",
              "curl -T 5 u", "curl u # -m 5", "curl u | grep -m 5 x", "curl -m 0 u", "wget -m u",
              "wget -t 5 u", "wget -OT u", "wget --timeout=0 u", "curl $options u"});
}

TEST_CASE("a function named after a client is judged by its body") {
  expect_clean({"curl() { command curl -m 5 \"$@\"; }; curl u"});
  expect_one(kUnboundedNetwork, {"curl() { command curl \"$@\"; }; curl u", "curl() { :; }; sudo curl u"});
}

TEST_CASE("a job needs a wait or a use of its pid") {
  expect_clean({"a & wait", "a & p=$!", "a & echo \"${!}\" >f", "a & kill ${!:-0}", "a & command wait",
                "a & ! wait", "a & cat <<E\n$!\nE", "a & trap 'kill $!' EXIT", "a && b", "a 2>&1", "echo '&'",
                "for i in 1 2; do a & done; wait", "a & { b; } >log.$!"});
  expect_one(kUnsupervisedSpawn, {"a &", "wait; a &", "a $! &", "a & echo wait '$!' \\$!", "{ a; wait; } &",
                                  "a & trap 'echo' EXIT", "a & : ${!name}"});
}

TEST_CASE("the window is six commands") {
  expect_clean({"a & 1; 2; 3; 4; 5; wait", "a &\n\n# note\n1\n2\n3\n4\n5\np=$!",
                "a & 1 | 1; (2; 2); 3 $(3); 4; 5; wait"});
  expect_one(kUnsupervisedSpawn, {"a & 1; 2; 3; 4; 5; 6; wait", "a & { 1; 2; 3; }; 4 && 5 || 6; p=$!"});
}

TEST_CASE("only the shell that started a job can wait for it") {
  expect_one(kUnsupervisedSpawn, {"(a &); wait", "x=$(a &); p=$!", "a & (wait)", "a & wait | b",
                                  "a & x=$(wait)", "a & f() { wait; }"});
  expect_clean({"(a & wait)", "a & (kill $!)", "a & echo $! | b", "f() { a & }; f; wait"});
}

TEST_CASE("the other branches do not follow a job") {
  expect_one(kUnsupervisedSpawn, {"if x; then a & else wait; fi", "case x in 1) a & ;; 2) wait;; esac"});
  expect_clean({"if x; then a & else 1; 2; 3; 4; 5; 6; fi; wait",
                "case x in 1) a & ;; 2) 1; 2; 3; 4; 5; 6;; esac; p=$!", "a & if x; then :; else wait; fi",
                "case x in 1) a & ;& 2) wait;; esac"});
}

TEST_CASE("ssh, nc and flock need a time limit") {
  expect_one(
      kUnboundedWait,
      {"ssh h", "sudo ssh -i key h ls", "ssh -o BatchMode=yes h", "ssh -o ConnectTimeout=0 h",
       "ssh -oConnectTimeout=none h", "ssh h ssh -o ConnectTimeout=5 other", "ssh \"$h\" cc -V", "nc h 1",
       "busybox nc -z h 1", "ncat -w 0 h 1", "nc -p -w h 1", "flock 9", "flock -x /lock grep -n x",
       "flock $lock head -n 1", "flock /lock timeout 5 a", "flock -n /lock ssh h", "x=$(ssh h)"});
  expect_clean({"ssh -o ConnectTimeout=5 h", "ssh -qoconnecttimeout=$t h",
                "ssh -o \"ConnectTimeout $t\" h ls", "ssh h -o ConnectTimeout=5 ls",
                "ssh $a $b -o ConnectTimeout=1 h", "timeout 5 ssh h", "ssh -V", "ssh -O exit h", "ssh-keygen",
                "nc -zw1 h 1", "nc h 1 -w \"$t\"", "flock -n 9", "flock -xw 0 9", "flock --timeout=5 /lock a",
                "flock -u 9", "timeout 5 flock /lock a", "command -v flock"});
}

TEST_CASE("a loop that sleeps until something is ready is a poll") {
  expect_one(kUnboundedPoll,
             {"while [ ! -b /dev/sda ]; do sleep 1; done",
              "until ping -c1 h; do /bin/usleep 9; done",
              "while ! a | grep -q x && sleep 1; do :; done",
              "while :; do [ -e f ] && break; sleep 1; done",
              "while sleep 1; do if a; then return 0; fi; done",
              "until x=$(a); do sleep 1; done",
              "while [ -z \"$x\" ]; do x=$(a); sleep 1; done",
              "until [ $ok ]; do a && ok=1; sleep 1; done",
              "while true; do a; [ $? = 0 ] && exit; sleep 1; done",
              "until read x <f; do sleep 1; done",
              "while :; do case $(a) in up) break;; esac; sleep 1; done",
              "until timeout 1 a; do sleep 1; done",
              "while :; do for d in a b; do [ -e $d ] && break 2; done; sleep 1; done",
              "while :; do a || { sleep 1; continue; }; break; done",
              "while a; do sleep 1 & wait; done",
              "until a; do read -rt 1 x; done",
              "while has_error; do sleep 1; done",
              "until with_timeout 1 a; do sleep 1; done",
              "while :; do [ -e f ] && exec init; sleep 1; done",
              "nap() { sleep 1; }; while :; do if a; then nap; break; fi; nap; done",
              "f() { until ready; do nap; done; }; nap() { sleep 1; nap; }; ready() { [ -e f ]; }"});
}

TEST_CASE("other loops are no polls") {
  expect_clean({"while :; do a; sleep 60; done", "while sleep 1; do a || exit 1; done",
                "while [ $running ]; do a; sleep 1; done", "while read x; do a || break; sleep 1; done <f",
                "while [ $# -gt 0 ]; do a && break; sleep 1; shift; done", "until a; do b; done",
                "for i in 1 2 3; do a && break; sleep 1; done",
                "while a; do if b; then sleep 1; exit; fi; done",
                "while :; do for d in a b; do [ -e $d ] && break; done; sleep 1; done",
                "while :; do (a && exit); sleep 1; done"});
}

// A poll with `steps` in its body.
std::string poll_with(std::string_view steps) {
  return fmt::format("until [ -e f ] || [ \"$stop\" ]; do sleep 1; {}; done", steps);
}

TEST_CASE("a counter or a deadline that can end a poll bounds it") {
  for (const char* steps :
       {"i=$((i + 1)); [ $i -gt 9 ] && break", "i=`expr $i - 1`; test $i != 0 || exit 1",
        "[ $((i += 1)) -lt 9 ] || return 1", ": $((--i)); if [ $i = 0 ]; then die no; fi",
        "let i=i+1; [ $i = 9 ] && stop=1", "((i++ > 9)) && break", "x=.$x; case $x in ....) break; esac",
        "i=$((${i:-0} + 1)); [ $i -lt 9 ]", "[ $(date +%s) -gt $end ] && break",
        "[ $SECONDS -lt 9 ] || panic", "[ $((--i)) -gt 0 ] || exec sulogin", "[ $((--i)) = 0 ] && kill -9 $$",
        "[ $((--i)) -gt 0 ] || give_up", "t=$(awk \"BEGIN { print $t + .5 }\"); [ $t = 9 ] && break",
        "read now _ </proc/uptime; left=$((end - ${now%.*})); [ $left -gt 0 ] || break",
        "[ \"$(time_elapsed)\" -ge 9 ] && break", "local i=$((i + 1)); [ $i -lt 9 ] && continue; break",
        "check() { [ $1 -lt 9 ] || exit 1; }; i=$((i + 1)); check $i",
        "left() { echo $((end - $(date +%s))); }; [ $(left) -gt 0 ] || break"}) {
    expect_clean({poll_with(steps)});
  }
  expect_clean({"while [ ! -e f -a $i -lt 9 ]; do sleep 1; i=$(($i+1)); done",
                "while [ $((n--)) -gt 0 ] && ! a; do sleep 1; done"});
}

TEST_CASE("a counter or a clock that cannot end a poll is no bound") {
  for (const char* steps :
       {"i=$((i + 1))", "i=$((i + 1)); [ $i = 9 ] && echo still waiting", "[ $i -gt 9 ] && break",
        "echo \"$(date) waiting\"", "i=0; i=$((i + 1)); [ $i = 9 ] && break",
        "(i=$((i + 1))); [ $i = 9 ] && break", "i=$((i + 1)); [ $i = 9 ] && (exit 1)",
        "i=$((i + 1)); a && echo $i && break", "d=$(resolve $d); [ -b $d ] && break",
        "d=${d:-sda}; [ -b $d ] && break", "i=$((i + 1)); [ $i = 9 ] && log_error slow",
        "while [ $i -lt 9 ]; do i=$((i + 1)); [ $i = 5 ] && break; done"}) {
    expect_one(kUnboundedPoll, {poll_with(steps)});
  }
}

TEST_CASE("loops that would take too long to follow are unchecked") {
  std::string script = "f() { x=" + std::string(100'000, 'x') + "; }\n";
  for (int count = 0; count < 100; ++count) script += "while f; do :; done\n";
  expect_one(kUnchecked, {script});
}

TEST_CASE("findings come in source order, with columns in characters") {
  CHECK(found(":\n  sudo curl u &\necho é $(wget u)") ==
        "2:3 unsupervised-spawn, 2:8 unbounded-network, 3:10 unbounded-network");
  CHECK(found("cat <<E; curl u\n `wget u`\nE") == "1:10 unbounded-network, 2:3 unbounded-network");
}

TEST_CASE("escapes in backquotes do not shift a position") {
  CHECK(found("x=`\\\n a | \\\ncurl u`") == "3:1 unbounded-network");
  CHECK(found(R"(: "`: \"\$a\" \`: \\\$b; curl u\`; b &`")") ==
        "1:26 unbounded-network, 1:36 unsupervised-spawn");
  CHECK(found("x=`echo \\$a \\$b \\$c\ncurl u`") == "2:1 unbounded-network");
}

TEST_CASE("what cannot be parsed is unchecked") {
  expect_one(kUnchecked, {"curl u\nif", "echo 'a", std::string("a\0b", 3), std::string(1'000'000, '(')});
}

}  // namespace
}  // namespace simi::liveness
