"""survey --check, and the features that it knows."""

import json
import unittest

from harness import LabTest

# A line, with ‸ where each finding is to stand, and the names of the findings.
FOREIGN = [
    (
        "cp x.‸{a,b} ‸{1..3}‸{,.c} ‸{a,{b,c}} ‸{1..$n} ‸{$a,'b c'}",
        ["{a,b}", "{1..9}", "{a,b}", "{a,b}", "{1..9}", "{a,b}"],
    ),
    ("for i in é ‸{a..e..2}; do :; done", ["{1..9}"]),
    ('x=‸$[1+2]"a ‸$[3]" y=‸$[(1+2)*3] z=‸$"text" ', ["$[ ]", "$[ ]", "$[ ]", '$"..."']),
    (
        "printf ‸'%%q %-8q' a; printf -- ‸'%(%F)T'; printf ‸-v x ‸%q",
        ["printf %q", "printf %(...)T", "printf -v", "printf %q"],
    ),
    (
        "echo '$UID'\"$(: ')')${a:-\"}\"}$((1))`:`‸$UID\" ‸${!a}‸${a[1]}",
        ["$UID", "other ${...}", "other ${...}"],
    ),
    ("echo ‸${a/#b/c} ‸$(<f) ‸‸$((SECONDS + a[1]))", ["${v/#pattern/text}", "$(<file)", "$SECONDS", "array"]),
    (
        "‸a=(1 ')' \"$(b)\"); ‸a+=(2); local ‸b=(); ‸a[1]=x; ‸a+=x",
        ["array", "array", "array", "array", "v+=text"],
    ),
    (
        "cat <<<x ‸|& cat ‸&>>f; case a in ‸@(a|b)) ‸;;& *) ;; esac",
        ["|&", "&>>file", "extended pattern", ";;&"],
    ),
    ("‸for ((i=0; i<3; i++)); do ‸((a = b*(c+1))); ‸((a++)) >f; done", ["for (( ))", "(( ))", "(( ))"]),
    ("‸select a in b c; do ‸shopt -s x; done; a-b() { :; }", ["select", "shopt"]),
    ("function a-b { echo ‸${@:2} ‸~+; }", ["${@:offset}", "~+"]),
    ("export ‸PATH+=:x; unset ‸'a[1]'; [ ‸-a f ] && [ ‸-o errexit ]", ["v+=text", "array", "[ -a", "[ -o"]),
    ("exec ‸{fd}>f ‸3>&1- ‸<>/dev/tcp/host/1", ["{fd}>file", ">&n-", "/dev/tcp"]),
    (
        "[ ! ‸-v a ]; set -o ‸physical ‸+H; read -p -e ‸-a b; trap : ‸DEBUG",
        ["[ -v", "set -o physical", "set -H", "read -a", "trap DEBUG"],
    ),
    ("echo opt=‸{a,b}; export a=‸{b,c}", ["{a,b}", "{a,b}"]),
    (
        r"""printf ‸"$a\u00e9"; : "‸${@#x}" ‸${*/a/b}; [ a ‸=~ b ]""",
        ["printf \\u", "${@#pattern}", "${@#pattern}", "[ =~"],
    ),
    (r"""x=`echo "a$1"‸\$UID` y=${a:-<(: ‸$[1])} z="${a:-‸$"b"}" """, ["$UID", "$[ ]", '$"..."']),
    ("sh -ec '‸shopt'; trap : ‸debug", ["shopt", "trap debug"]),
    ('trap \': ‸{a,b}\' 0; eval ‸"\\"declare\\" a"; : "`‸pushd a`" ', ["{a,b}", "declare", "pushd"]),
]

PORTABLE = r"""
    find . -exec : {} + ; echo {a} '{a,b}' "{a,b}" \{a,b} {a\,b} {a","b} ${a:-{b,c}} {a..} HEAD@{1}
    a={b,c}; case a in {a,b}) ;; esac; [[ a =~ a{1,2} ]]
    echo '$[1]' "\$[1]" "a$" 'b$'"c" "${a:-'$'}" # $[1] {a,b}
    printf '%%q %sq' %q; [ "$1" = -v ]; [ -v = "$1" ]; kill -int 1; set -- -H; ((:) | (:))
    echo "${BASH_SOURCE:-$0}" "$BASH_VERSION" ${a}>f; EUID=$(id -u); echo $EUID; dirs() { :; }; dirs
    : "${UID:=$(id -u)}" $UID
    cat <<'END'; cat <<END
    $[1] $UID
    END
    {a,b} $"a" \$[1]
    END
    """


def columns_of(line):
    pieces = line.split("‸")
    return [len("".join(pieces[:count])) + 1 for count in range(1, len(pieces))]


class Check(LabTest):
    def check(self, *arguments, status=1):
        done = self.difftest("survey", "--check", *arguments)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def places(self, *arguments):
        return [line.split(": ")[0] for line in self.check(*arguments).stdout.splitlines()]

    def test_each_use_is_named_where_it_stands(self):
        expected = []
        for number, (line, names) in enumerate(FOREIGN, 1):
            expected += [(number, *pair) for pair in zip(columns_of(line), names, strict=True)]
        script = "".join(line.replace("‸", "") + "\n" for line, _ in FOREIGN)
        for text in (script, "\ufeff" + script):
            self.write("a.sh", text.encode())
            found = json.loads(self.check("--json", "a.sh").stdout)["findings"]
            self.assertEqual([(each["line"], each["column"], each["name"]) for each in found], expected)

    def test_what_only_looks_foreign_passes(self):
        self.write("a.sh", PORTABLE)
        done = self.check("a.sh", status=0)
        self.assertEqual((done.stdout, done.stderr), ("", "findings: 0 in 1 script\n"))

    def test_the_form_of_a_line(self):
        self.write("a.sh", b"cat <<E\n it's $[1] \x1b\nE\nlist=(\n  a # it's\n)\nshopt\nfi\nshopt\n")
        self.assertEqual(
            self.check("a.sh").stdout.splitlines(),
            [
                r"a.sh:2:7: not in ash: $[ ]: $[1] \x1b",
                "a.sh:4:1: not in ash: array: list=(",
                "a.sh:7:1: not in ash: shopt: shopt",
                'a.sh:8:3: unchecked: syntax error: unexpected "fi"',
            ],
        )

    def test_extensions_of_ash_count_only_for_posix(self):
        self.write("a.sh", "local a\n[ a == b ]\necho -n\n")
        self.check("a.sh", status=0)
        self.assertEqual(self.places("--posix", "a.sh"), ["a.sh:1:1", "a.sh:2:5", "a.sh:3:6"])
        self.assertEqual(self.places("--posix", "--allow", "local", "--allow=echo -n", "a.sh"), ["a.sh:2:5"])
        self.assert_refused(self.difftest("survey", "--posix", "a.sh"), "go with --check")

    def test_what_posix_leaves_open_counts_for_posix(self):
        lines = [
            "‸read; ‸read -r; read -r a; . ./lib ‸a; . ./lib; trap : ‸SIGINT INT; kill ‸-SIGHUP 1",
            r"""case ‸[^a]* in ‸[^b]) : "${a#‸[^c]}" '[^d]' ${a:-"[^e]"};; esac; echo ‸"a\n" "\$" a\ b""",
            r"printf ‸'\x41'; printf ‸'\e[m'; printf '\\x'; [ ‸-k a -a ! ‸-O a ]; test ‸-G a; ‸[[ a ‸=~ b ]]",
            "trap : ‸sigint ‸exit HUP 0; trap signal INT; set -o ‸errtrace",
            "log=a.txt fd=2; : ‸>& $name.txt ‸>&$log >&$fd",
            'HOSTNAME=$(uname -n); echo "$HOSTNAME" ${SHLVL:-1}; RANDOM=1; echo ‸$RANDOM',
            "cat ‸<<<word; ‸a-b() { :; }; ‸exit() { :; }",
            "help() { :; }; help; [ a -a ! b -o c ]",
        ]
        self.write("a.sh", "".join(line.replace("‸", "") + "\n" for line in lines))
        expected = [
            f"a.sh:{row}:{column}" for row, line in enumerate(lines, 1) for column in columns_of(line)
        ]
        self.assertEqual(self.places("--posix", "a.sh"), expected)
        self.check("a.sh", status=0)

    def test_other_line_ends_are_named(self):
        script = b"#!/bin/sh\nif :; then\n  shopt\nfi\n"
        self.write("a.sh", script.replace(b"\n", b"\r\n"))
        self.assertEqual(
            self.check("a.sh").stdout, "a.sh:1:10: not in ash: CRLF\na.sh:3:3: not in ash: shopt: shopt\n"
        )
        self.assertEqual(self.places("--allow", "CRLF", "a.sh"), ["a.sh:3:3"])
        self.assertIn("; it has CRLF line ends", self.difftest("survey", "a.sh").stdout)
        self.write("a.sh", script.replace(b"\n", b"\r"))
        self.assertRegex(self.check("a.sh").stdout, "unchecked: .*bare carriage return")

    def test_scripts_for_bash_and_their_libraries_are_passed_over(self):
        self.write("bash", "#!/usr/bin/env bash\n. ./for-bash; shopt")
        self.write("remark.sh", "# A library.\n# shellcheck shell=bash\nshopt")
        self.write("for-bash", "shopt")
        self.write("sh", "#!/bin/sh\n. ./for-sh; pushd")
        self.write("for-sh", "pushd() { shopt; }")
        self.assertEqual(self.places("."), ["for-sh:1:11"])
        self.assertIn("3 for bash, ksh or zsh", self.check(".").stderr)
        self.assertEqual(len(self.places("--all-shells", ".")), 4)
        self.assertEqual(self.places("--exclude", "^for-", "."), ["sh:2:13"])
        self.assert_refused(self.difftest("survey", "--check", "bash"), "only --all-shells checks")

    def test_a_file_for_bash_that_sh_reads_is_checked(self):
        self.write("init", '#!/bin/sh\nfor f in ./hooks/*; do . "$f"; done\n[ -z "$BASH" ] || . ./more')
        self.write("hooks/a", "#!/bin/bash\nshopt")
        self.write("more", "#!/bin/bash\nshopt")
        self.assertEqual(self.places("."), ["hooks/a:2:1"])

    def test_a_comment_accepts_one_finding(self):
        lines = [
            "shopt # simi: accept shopt",
            "shopt; shopt # simi: accept shopt -- only the first",
            "printf %q {a,b} # simi: accept printf %q # simi: accept {a,b}",
            "  # simi: accept shopt",
            "shopt",
            "shopt # simi: accept pushd",
            "shopt '# simi: accept shopt -- in a word'",
        ]
        for end in ("\n", "\r\n"):
            self.write("a.sh", end.join(lines).encode())
            self.assertEqual(self.places("--allow", "CRLF", "a.sh"), ["a.sh:2:8", "a.sh:6:1", "a.sh:7:1"])

    def test_sarif(self):
        self.write("a b.sh", "é; shopt\nfi\n")
        log = json.loads(self.check("--sarif", "a b.sh").stdout)
        (run,) = log["runs"]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], ["shopt", "unchecked"])
        self.assertEqual(
            run["results"][0]["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "a%20b.sh"}, "region": {"startLine": 1, "startColumn": 4}},
        )
        self.write("a.sh", ":")
        self.assertEqual(json.loads(self.check("--sarif", "a.sh", status=0).stdout)["runs"][0]["results"], [])

    def test_what_cannot_be_read_fails(self):
        self.write("a.sh", "echo\n".encode("utf-16"))
        self.assertRegex(self.check("a.sh").stdout, r"\Aa.sh:1:1: unchecked: .*UTF-16")

    def test_reading_on_after_foreign_syntax_has_a_limit(self):
        self.write("a.sh", b"a=(b)\n" * 100 + b"#" * (1 << 20))
        lines = self.check("a.sh").stdout.splitlines()
        self.assertEqual(len(lines), 65)
        self.assertIn("a.sh:65:4: unchecked: ", lines[-1])


if __name__ == "__main__":
    unittest.main()
