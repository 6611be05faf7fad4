"""survey --swap. survey_differences_test.py shows that it finds each row of the table."""

import json
import shutil
import unittest
from pathlib import Path

from harness import DASH, LabTest

# For each old shell, lines with ‸ where a finding is to stand.
LINES = {
    "ash": r"""
        [[ -f ‸/dev/sd? ]]; [[ a ‸> b ]]; [[ -n ‸$e ]]; [[ $d == ‸/dev/* ]]; [[ ‸$e != a ]]
        [[ -n "$e" && -z $e && $d == sd* && a \> b && -n ${e:-x} ]]; [ -f /dev/sda ] && echo "${1:0:2}" 'a\n'
        : $((a && b)) $((a == 1 || b / 2)) $((‸a || b++)); declare a; local v; read -t 1 a || :
        [ a ‸-nt b ]; [ -e "$c" ] && [ a -nt $c ]; j=$(jobs); ‸jobs | grep a
        [ -e "$c" ]; set -e; { :; } ‸<a >b; { :; } <$c
        exec ‸/bin/busybox ash -c flash; ‸busybox sh; chroot /mnt ‸busybox sh
        switch_root /mnt ‸/bin/busybox sh
        BB=/bin/busybox; ‸"$BB" sh x; sh -c '‸busybox ash'; ‸run="busybox sh -c"; setsid ‸busybox ash
        ln -s /bin/busybox sh; echo busybox sh; busybox ls sh; install_bin busybox ash
        [ -n "$BASH_VERSION" ] && [[ a > b ]]; [[ a > b ]] # simi: accept brackets-operator
        """,
    "dash": r"""
        echo ‸'a\nb'; echo -n ‸"a\t"; ‸echo -e 'a\n'; v='\t'; echo ‸"$v"; echo 'a\.b' "\$x" -e; printf 'a\n'
        outer=1; f() { local ‸outer own; echo "$outer$own"; }
        outer=1; g() { local outer; read -r outer; echo "$outer"; }
        a=$(cd /x; pwd); set -e; a=$(‸cd /x; pwd); a=$(cd /x && pwd); a=$(set -e; cd /x; pwd); a=$(echo; ls)
        set -e; h() { cd /x; pwd; }; a=$(‸h); a=$(h) || :; set +e; a=$(h)
        ‸source x; [ a ‸== b ]; : ‸&>f ‸$RANDOM; local a=1; read -p a b
        trap : int ‸SIGINT; [ -O a ]; . a ‸b; . a "$@"
        """,
    "bash": r"""
        ‸declare a; echo ‸{a,b} ‸$UID; [[ a == ‸"a*" ]]; [[ a =~ ‸"^a" ]]
        [[ a =~ ^a && -f /dev/sd? && a > b ]]
        echo 'a\n'; if [ "$BASH" ]; then shopt; else ‸shopt; fi; ‸list=(a b)
        """,
}


class Swap(LabTest):
    def findings(self, *arguments):
        done = self.difftest("survey", "--swap", "--json", *arguments)
        findings = json.loads(done.stdout)["findings"]
        self.assertEqual(done.returncode, 1 if findings else 0)
        return findings

    def names(self, *arguments):
        return [finding["name"] for finding in self.findings(*arguments)]

    def root(self, shell):
        self.write("root/bin/sh", Path(shell).read_bytes(), 0o755)

    def test_each_line_at_risk_is_named_where_it_stands_and_no_other(self):
        for shell, text in LINES.items():
            for line in text.strip().splitlines():
                with self.subTest(shell=shell, line=line):
                    pieces = line.strip().split("‸")
                    self.write("a.sh", "".join(pieces))
                    columns = [len("".join(pieces[:count])) + 1 for count in range(1, len(pieces))]
                    self.assertEqual(
                        [each["column"] for each in self.findings("--from", shell, "a.sh")], columns
                    )

    def test_a_line_says_what_each_shell_does_and_how_to_write_it_for_both(self):
        self.write("a.sh", "#!/bin/sh\necho 'a\\nb'\n")
        self.assertEqual(
            self.difftest("survey", "--swap", "--from", "dash", "a.sh").stdout,
            "a.sh:2:6: differs: echo-backslash: 'a\\nb'  "
            "[dash: Acts on backslashes; simi: Prints them, unless `-e` is given; for both: `printf`]\n",
        )
        self.assertEqual(self.names("--from", "dash", "--allow", "echo-backslash", "a.sh"), [])
        log = json.loads(self.difftest("survey", "--swap", "--from", "dash", "--sarif", "a.sh").stdout)
        self.assertEqual([result["ruleId"] for result in log["runs"][0]["results"]], ["echo-backslash"])

    def test_the_old_shell_is_that_of_the_image_or_else_ash(self):
        self.write("root/init", "#!/bin/sh\necho 'a\\n'; [[ a > b ]]; shopt\n")
        self.assertEqual(self.names("root"), ["brackets-operator"])
        for shell, names in {
            shutil.which("busybox"): ["brackets-operator"],
            DASH: ["echo-backslash", "[["],
            shutil.which("bash"): ["shopt"],
        }.items():
            self.root(shell)
            self.assertEqual(self.names("--root", "root"), names)
        self.assertEqual(self.names("--root", "root", "--from", "ash"), ["brackets-operator"])

    def test_commands_that_the_image_lacks(self):
        self.root(DASH)
        self.write("root/opt/bin/present", "#!/usr/bin/perl", 0o755)
        self.write("root/lib/functions", 'panic() { :; }; have() { command -v "$1"; }')
        self.write("root/lib/hook.sh", "panic; absent_in_hook")
        self.write(
            "root/init",
            """
            #!/bin/sh
            . /lib/functions; PATH=$PATH:/opt/bin
            own() { :; }; own; panic; present; /opt/bin/present; ./relative; /sysroot/sbin/init; "$computed"
            if command -v a >/dev/null; then a; fi; [ -x /sbin/b ] && /sbin/b; have c && c
            d -V 2>/dev/null || :
            if command -v present; then :; else fallback; fi; if [ -x /sbin/e ]; then helper_of_e; fi
            absent; exec /sbin/absent
            """,
        )
        self.assertEqual(self.names("--root", "root"), ["absent", "/sbin/absent", "absent_in_hook"])
        self.assertEqual(self.names("--root", "root", "/lib/hook.sh"), ["absent_in_hook"])
        self.assertEqual(self.names("root"), [])

    def test_the_applets_that_get_links_are_not_missing(self):
        self.root(shutil.which("busybox"))
        self.write("root/init", "#!/bin/busybox sh\nmount; absent")
        self.assertEqual(self.names("--root", "root"), ["busybox-shell", "absent"])

    def test_a_file_for_bash_counts_only_if_sh_reads_it(self):
        self.write("init", "#!/bin/sh\n. ./read")
        self.write("read", "#!/bin/bash\nprintf %q a")
        self.write("run", "#!/bin/bash\nprintf %q a")
        self.assertEqual([each["script"] for each in self.findings(".")], ["read"])
        self.assertEqual(self.names("--from", "bash", "run"), ["printf %q"])

    def test_what_does_not_parse_is_a_finding_unless_simi_leaves_before(self):
        self.write("a.sh", '[ "$BASH" ] && a=(b)\n')
        self.write("b.sh", "fi\n")
        self.write("c.sh", '[ "$BASH" ] || exit\na=(b)\n')
        self.assertEqual([each["kind"] for each in self.findings(".")], ["does not parse", "unchecked"])

    def test_wrong_command_lines(self):
        self.assert_refused(self.difftest("survey", "--swap", "--from", "zsh", "."), "ash, dash or bash")
        self.assert_refused(self.difftest("survey", "--from", "ash", "."), "go with --swap")
        self.assert_refused(self.difftest("survey", "--swap", "--check", "."), "--check or --swap")


if __name__ == "__main__":
    unittest.main()
