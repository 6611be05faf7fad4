"""What a case can ask for, which files are cases, and how shells and the corpus are found."""

import os
import re
import shutil
import unittest
from pathlib import Path

from harness import DASH, DIFFTEST, LabTest


class Directives(LabTest):
    def test_the_example_in_the_manual(self):
        manual = (Path(__file__).parents[2] / "docs/cases.md").read_text()
        example = self.write("init.sh", re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1])
        self.assertEqual(self.result(example)["verdict"], "PASS")

    def test_arguments_environment_input_and_user(self):
        self.assert_passes("""
            #: args one 'two words' ''
            #: env A='x y' HOME=/elsewhere
            #: user root
            #: stdin $'no newline'
            #: expect stdout '[/script/case.sh][one][two words][][x y][/elsewhere][0]no newline'
            printf '[%s]' "$0" "$@" "$A" "$HOME" "$(id -u)"; cat
            """)

    def test_the_ways_in(self):
        self.assert_passes("#: via command\n#: args a\n#: expect stdout 'sh a'\nprintf %s \"$0 $1\"")
        self.assert_passes('#: via stdin\n#: args -a\n#: expect stdout -a\nprintf %s "$1"')
        self.assert_passes('#: path /sbin/init\n#: expect stdout /sbin/init\nprintf %s "$0"')

    def test_supplied_files(self):
        self.write("data/tool", "#!/bin/sh\necho tool\n", 0o755)
        self.write("common.inc", "#: file /lib/simi-test/functions 'echo library'\n")
        self.assert_passes("""
            #: include common.inc
            #: copy /opt/data data
            #: file secret mode=600 word
            #: link /var/log ../tmp
            #: dir /newroot/etc
            #: fifo pipe
            #: expect stdout
            #| library
            #| tool
            #| 600 regular file
            #| 644 fifo
            #| 777 symbolic link
            #: expect exists /newroot/etc
            . /lib/simi-test/functions; /opt/data/tool; stat -c '%a %F' secret pipe /var/log
            """)

    def test_a_case_may_supply_its_own_proc(self):
        self.assert_passes("""
            #: cmdline a="b c"
            #: file /proc/sys/kernel/printk 7
            #: expect file-match /proc/sys/kernel/printk ^1$
            #: expect stdout $'a="b c"\\n'
            echo 1 >/proc/sys/kernel/printk; cat /proc/cmdline >/dev/stdout
            """)

    def test_replies(self):
        self.assert_passes("""
            #: reply blkid 'args=-L *' times=2 status=2
            #: reply blkid 'args=-L *' $'/dev/sda\\n'
            #: reply /opt/bin/unlock stdin=log status=5
            #: expect stdout
            #| /dev/sda
            #| 5
            #: expect calls
            #| blkid 'other call' $'a\\nb'
            #| blkid -L root
            #| blkid -L root
            #| blkid -L root
            #| unlock
            #| < key
            blkid 'other call' 'a
            b'
            until blkid -L root; do :; done
            echo key | /opt/bin/unlock; echo $?
            """)

    def test_every_expectation_can_fail(self):
        missed = ["status 1", "status nonzero", "stdout x", "stdout-match ^ut", "file f y", "file g x"]
        missed += ["file-match f y", "file /case x", "calls x", "calls-match x", "exists g", "absent f"]
        for number, expectation in enumerate(missed):
            self.case(f"#: expect {expectation}\necho out; printf x >f\n", f"cases/{number}.sh")
        verdicts = [result["verdict"] for result in self.results("cases", status=1).values()]
        self.assertEqual(verdicts, ["UNEXPECTED"] * len(missed))

    def test_an_include_cycle_is_an_error(self):
        self.assertIn("nested too deeply", self.result(self.case("#: include case.sh"))["detail"])


class Finding(LabTest):
    def test_which_files_of_a_folder_are_cases(self):
        self.write("tree/b.sh", "echo")
        self.write("tree/a/init", "#!/bin/busybox sh\n")
        self.write("tree/env", "#! /usr/bin/env bash\n")
        self.write("tree/marked", "#: simi-case 1\n")
        self.write(os.fsdecode(b"tree/\xff\n.sh"), "")
        self.write("tree/tool", "#!/usr/bin/python3\n")
        self.write("tree/README", "text\n")
        self.write("tree/data/.not-cases", "")
        self.write("tree/data/lib.sh", "")
        (self.folder / "tree/loop").symlink_to(".")
        os.mkfifo(self.folder / "tree/pipe.sh")
        names = ["tree/a/init", "tree/b.sh", "tree/env", "tree/marked", "tree/\\xff\\n.sh"]
        self.assertEqual(list(self.results("tree/", status=0)), names)
        self.assertEqual(list(self.results("tree", "--filter", r"\.sh$", "--exclude", "b")), names[-1:])

    def test_an_absolute_link_is_followed_unless_it_belongs_to_an_image(self):
        script = self.write("outside.sh", "")
        for name in ("links", "image"):
            (self.folder / name).mkdir()
            (self.folder / name / "link.sh").symlink_to(script)
        self.write(f"image{script}", "")
        self.assertEqual(list(self.results("links", "image")), ["links/link.sh", f"image{script}"])

    def test_nothing_to_run_is_a_failure_of_the_lab(self):
        self.write("empty/README", "")
        self.write("a.sh", "")
        self.assert_refused(self.run_cases("missing.sh"), "missing.sh: No such file")
        self.assert_refused(self.run_cases("empty"), "no cases to run")
        self.assert_refused(self.run_cases("a.sh", "--filter", "z"), "the filters leave no case")
        self.assert_refused(self.run_cases("a.sh", candidate="x=no-such-shell"), "no-such-shell: not found")
        self.assert_refused(self.run_cases("a.sh", candidate=self.wrapper("w", "no-such-shell")), "--expose")

    def test_mistakes_on_the_command_line(self):
        mistakes = {
            "--shard=3/2": "I must be",
            "--timeout=0": "a timeout must be",
            "--filter=(": "bad regular expression",
            "--normalize=s/a/b": "write s/REGEX",
            "--candidate=x=": "the command is missing",
            "--candidate=dash": "two candidates are named dash",
            "--html=no/folder": "cannot write no/folder",
            "--frobnicate": "unknown option --frobnicate",
            "--json": "--json needs a value",
        }
        self.write("a.sh", "")
        for argument, message in mistakes.items():
            self.assert_refused(self.run_cases("a.sh", argument), message)

    def test_an_installed_program_finds_simi_and_the_corpus_beside_itself(self):
        self.write("prefix/bin/simi", '#!/bin/sh\nexec dash "$@"\n', 0o755)
        self.write("prefix/share/simi/corpus/mine/braces.sh", "echo {a,b}\n")
        self.write("prefix/share/simi/corpus/known-failures/bash.txt", "mine/braces.sh braces\n")
        (self.folder / "link").symlink_to(shutil.copy(DIFFTEST, self.folder / "prefix/bin"))
        done = self.difftest("run", "--timeout", "120", "--filter", "^mine/", program=["./link"])
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("DIVERGE (known) mine/braces.sh [bash]", done.stdout)
        self.assertIn("\nsimi DIVERGE=0 PASS=1 ", done.stdout)


class Shells(LabTest):
    EVERY_WAY = """
        #: file probe 'printf "%s " "$(set -o | grep -c "posix.*on")${BASH_VERSION:+gnu}$-" | tr -d hBc'
        #: file script $'#!/bin/sh\\n. ./probe'
        . ./probe; sh -c '. ./probe'; /bin/sh ./probe; ./script; env sh ./probe
        """

    def test_every_sh_reaches_the_command_as_given(self):
        for command, mark in {"bash": "0gnu ", "bash --posix -u": "1gnuu ", "busybox ash -u": "0u "}.items():
            with self.subTest(command):
                case = f"{self.EVERY_WAY}#: expect stdout '{mark * 5}'\n"
                self.assert_passes(case, "--control", f"c={command}", candidate=f"s={command}")

    def test_busybox_takes_its_commands_from_path_like_any_shell(self):
        case = """
            #: record mount /bin/blkid sync
            #: expect calls $'mount\\nblkid\\nsync\\n'
            #: expect stdout-match GNU.sed\\\\)
            mount; blkid; sync; sed --version; sh -c 'echo $0'; busybox expr 1 + 1
            """
        (self.folder / "sh").symlink_to(shutil.which("busybox"))
        for candidate in (
            "dash",
            "b=busybox sh",
            "b=./sh",
            "b=env busybox ash",
            self.wrapper("w", 'busybox ash "$@"'),
        ):
            with self.subTest(candidate):
                self.assert_passes(case, candidate=candidate)

    def test_a_shell_may_lie_anywhere(self):
        real = shutil.copy(DASH, self.write("private dir/real", "", 0o700))
        os.chmod(real, 0o700)
        self.write("private dir/near", '#!/usr/bin/env sh\nexec "$(dirname "$0")/real" "$@"\n', 0o700)
        inner = self.write("inner", f'#!/bin/sh\nexec "{real}" "$@"\n', 0o755)
        (self.folder / "link").symlink_to(DASH)
        candidates = [f"s={real}", "s=private dir/near", "s=/bin/sh", "s=bash ./inner"]
        candidates += [
            self.wrapper("outer", f'{inner} "$@"'),
            self.wrapper("linked", f'{self.folder}/link "$@"'),
        ]
        for candidate in candidates:
            with self.subTest(candidate):
                self.assert_passes(
                    "#: expect stdout $'a\\n'\nsh -c 'echo a'; find /tmp >/list", candidate=candidate
                )

    def test_line_ends_that_a_shell_misreads_are_named(self):
        self.write("a.sh", b"#: simi-case 1\r\n#: expect stdout $'a\\r\\n'\r\necho a\r\n")
        done = self.run_cases("a.sh")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("warning: a.sh: it has CRLF line ends", done.stderr)
        self.write("mac.sh", b"#: simi-case 1\r#: expect status 1\recho a\r")
        self.assertRegex(self.run_cases("mac.sh").stdout, r"ERROR(.|\n)*bare carriage return")
        for option in ("--with", "--known-failures"):
            self.assert_refused(self.run_cases(option, "mac.sh", "a.sh"), "bare carriage return")


if __name__ == "__main__":
    unittest.main()
