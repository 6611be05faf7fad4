"""Breaks the behaviour that each campaign case guards, and sees that case fail.

Usage: mutation_test.py BUILD_DIR

Copies of the observer's sources get every fault at once, each behind `fault("name")`, which reads the
environment. So one build, with the build tree's own commands, serves them all.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
SOURCES = Path(__file__).resolve().parents[1]
PRELUDE = """#include <cstdlib>
#include <cstring>
static bool fault(const char* name) { return std::strcmp(std::getenv("FAULT"), name) == 0; }
"""
CASE, FRAME, LEDGER = "protocol/observed_case.cpp", "protocol/frame.cpp", "protocol/ledger.cpp"
RECORD_EXIT = 'record["killed_by_observer"] ='

# name: (file, a piece of its text, what to put before that piece with ON for "this fault is on",
#        the case that must fail, the fact that must differ)
FAULTS = {
    "opening_names_another_task": (CASE, "opening.task},", 'ON ? "other" :', 1, "opening_intact"),
    "report_is_dropped": (
        LEDGER,
        "const bool is_report =",
        "if (ON && message.kind == Kind::kReport) return Disposition::kAccepted;",
        1,
        "selected_received",
    ),
    "signal_is_taken_for_a_code": (
        "child.cpp",
        "WIFEXITED(*status) ?",
        "ON ? Exit::code(128 + WTERMSIG(*status)) :",
        2,
        "exit",
    ),
    "effect_makes_a_receipt": (
        CASE,
        RECORD_EXIT,
        'if (ON && exists(evidence_.path() / "effect.txt")) record["selected_received"] = true;',
        3,
        "selected_received",
    ),
    "kill_releases": (CASE, 'write_boundary("kill");', "if (ON) return release();", 4, "exit"),
    "exit_code_makes_a_receipt": (
        CASE,
        RECORD_EXIT,
        'if (ON && child_.exit() == Exit::code(0)) record["selected_received"] = true;',
        5,
        "selected_received",
    ),
    "crash_unmakes_a_receipt": (
        CASE,
        RECORD_EXIT,
        'if (ON && child_.exit()->is_signal()) record["selected_received"] = false;',
        6,
        "selected_received",
    ),
    "late_report_is_accepted": (LEDGER, "is_report && &*attempt <", "!ON &&", 7, "reports"),
    "release_comes_without_boundary": (CASE, 'write_boundary("release");', "if (!ON)", 7, "exit"),
    "end_of_file_is_taken_for_death": (
        CASE,
        "child_.exit().has_value();\n  record[",
        "(ON && decoder_.state() == ChannelState::kClosed) ||",
        8,
        "end_observed_at_boundary",
    ),
    "partial_frame_is_overlooked": (FRAME, "pending_.empty() ? ChannelState::kClosed", "ON ||", 9, "channel"),
    "timeout_is_taken_for_death": (
        CASE,
        "child_.exit().has_value();\n  record[",
        "(ON && timed_out_) ||",
        10,
        "end_observed_at_boundary",
    ),
    "body_quota_is_ignored": (FRAME, "length > limits_.body_bytes", "!ON &&", 11, "selected_received"),
    "magic_is_ignored": (
        FRAME,
        "const std::string_view bytes = pending_;",
        "if (ON && !pending_.empty()) pending_[0] = kMagic[0];",
        12,
        "selected_received",
    ),
    "conflict_is_taken_for_a_duplicate": (
        LEDGER,
        "first->message.body == message.body",
        "ON ||",
        13,
        "selected_received",
    ),
    "duplicate_is_taken_for_a_conflict": (
        LEDGER,
        "first->message.body == message.body",
        "!ON &&",
        13,
        "reports",
    ),
    "foreign_report_is_adopted": (
        LEDGER,
        "const Disposition disposition = weigh",
        "if (ON) message.attempt = selected().id;",
        14,
        "selected_received",
    ),
    "reader_is_lost": (CASE, "killed_ = true;", "if (ON) channel_.read_end.close();"),
}


def mutated(file):
    text = (SOURCES / file).read_text()
    for name, (target, anchor, insertion, *_) in FAULTS.items():
        if target != file:
            continue
        assert text.count(anchor) == 1, f"{name}: {file} must hold {anchor!r} once"
        text = text.replace(anchor, insertion.replace("ON", f'fault("{name}")') + " " + anchor)
    return text


def build_mutant(folder):
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    batches = [command for command in commands if "/libobserver.a.p/" in command["file"]]
    listed = "".join((BUILD / batch["file"]).read_text() for batch in batches)
    files = [str(Path(path).resolve().relative_to(SOURCES)) for path in re.findall(r"<(.*)>", listed)]
    assert {fault[0] for fault in FAULTS.values()} <= set(files)
    source, compiled = folder / "library.cpp", folder / "library.o"
    source.write_text(PRELUDE + "".join(map(mutated, files)))
    words = shlex.split(batches[0]["command"])
    subprocess.run([*words[: words.index("-MD")], "-w", "-c", source, "-o", compiled], cwd=BUILD, check=True)
    steps = subprocess.check_output(
        ["ninja", "-t", "commands", "observer/simi-observer"], cwd=BUILD, text=True
    )
    link = shlex.split(steps.splitlines()[-1])
    output = link.index("-o") + 1
    # The copy comes first, so the library's own version is never pulled in.
    link[output : output + 1] = [folder / "mutant", compiled]
    subprocess.run(link, cwd=BUILD, check=True)


class Faults(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        build_mutant(cls.folder)

    def campaign(self, fault):
        command = [self.folder / "mutant", "campaign", self.folder / fault]
        return subprocess.run(
            command, env={**os.environ, "FAULT": fault}, capture_output=True, text=True, timeout=120
        )

    def test_without_a_fault_all_pass(self):
        self.assertEqual(self.campaign("none").returncode, 0)

    def test_each_case_catches_its_fault(self):
        guarded = {name: fault[3:] for name, fault in FAULTS.items() if fault[3:]}
        self.assertEqual({number for number, _ in guarded.values()}, set(range(1, 15)))
        for name, (number, fact) in guarded.items():
            with self.subTest(name):
                done = self.campaign(name)
                self.assertEqual(done.returncode, 1, done)
                [file] = (self.folder / name).glob(f"{number:02}-*/verdict.json")
                verdict = json.loads(file.read_text())
                self.assertIn(f"FAIL {file.parent.name}", done.stdout)
                self.assertNotEqual(verdict["observed"][fact], verdict["expected"][fact])

    def test_losing_the_reader_is_a_failure_of_the_instrument(self):
        done = self.campaign("reader_is_lost")
        self.assertEqual(done.returncode, 2)
        self.assertEqual(done.stdout.splitlines()[-1], "3 passed, 0 failed, 11 not run")
        self.assertIn("lost the channel's reader", done.stderr)


if __name__ == "__main__":
    unittest.main()
