"""The judge tells each way of breaking the rule, and the scripts use every built-in."""

import os
import re
import subprocess
import unittest

from judging import judge
from run_faults import load_scripts
from running import Fault, Result, Script

RIGHT = Result(0, "one\ntwo\n", "+ trace\n")
READ_FAILS = Fault("read", "EIO", 1)


def verdict(*result, fault=READ_FAILS, script="any", **more):
    return judge(Script(script, 1, ""), fault, RIGHT, Result(*result, **more))


class Rule(unittest.TestCase):
    def test_the_right_result_passes(self):
        self.assertIsNone(verdict(0, "one\ntwo\n", ""))

    def test_a_message_and_a_failing_status_pass(self):
        self.assertIsNone(verdict(1, "one\n", "sh: read: I/O error\n"))

    def test_a_hang_fails(self):
        self.assertEqual(verdict(None, "one\ntwo\n", ""), "hang")

    def test_a_signal_fails_in_any_process(self):
        self.assertEqual(verdict(-11, "", "message"), "signal")
        self.assertEqual(verdict(139, "", "Segmentation fault"), "signal")
        self.assertEqual(verdict(0, "one\ntwo\n", "", signals={"SIGABRT"}), "signal")

    def test_a_wrong_result_fails(self):
        self.assertEqual(verdict(0, "one\n", ""), "silent wrong result")
        self.assertEqual(verdict(0, "one\n", "message"), "wrong result with a message but status 0")
        self.assertEqual(verdict(1, "one\none\n", "message"), "wrong output before the failure")

    def test_the_usual_error_output_is_no_message(self):
        self.assertEqual(verdict(1, "", "+ trace\n"), "failure without a message")

    def test_an_old_kernel_must_give_the_right_result(self):
        self.assertEqual(
            verdict(1, "", "message", fault=Fault("statx", "ENOSYS", 0)), "needs a kernel newer than 3.2"
        )

    def test_an_exemption_allows_one_answer_to_its_errors(self):
        test = {"script": "test-kind", "failed_calls": ['stat("lines", 0x1)']}
        self.assertIsNone(verdict(1, "", "", fault=Fault("stat", "ENOENT", 1), **test))
        self.assertIsNotNone(verdict(0, "", "", fault=Fault("stat", "ENOENT", 1), **test))
        self.assertIsNotNone(verdict(1, "", "", fault=Fault("stat", "ENOMEM", 1), **test))


class Scripts(unittest.TestCase):
    def test_every_built_in_is_used(self):
        listed = subprocess.check_output([os.environ["SIMI"], "-c", "help"], text=True, timeout=60)
        builtins = {name for line in listed.splitlines() if not line.endswith(":") for name in line.split()}
        used = {word for script in load_scripts() for word in re.split(r"[\s;(']+", script.text)}
        self.assertIn("cd", builtins)
        self.assertEqual(builtins - used, set())


if __name__ == "__main__":
    unittest.main()
