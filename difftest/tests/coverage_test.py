"""The lines that simi counts, and the reports that are made of them."""

import json
import os
import re
import unittest

from harness import LabTest

SIMI = os.path.abspath(os.environ["SIMI"])

# Each executable line ends with the number of commands that start on it.
MAIN = """
    #: copy lib.sh lib.sh
    #: copy child child
    #: copy plain plain
    . ./lib.sh                      # 1
    cd /                            # 1
    for i in 1 2 3; do              # 1
      called "$i"                   # 3
    done
    if false; then                  # 1
      never                         # 0
    fi
    case a in                       # 1
      a) echo a ;;                  # 1
      b) echo b ;;                  # 0
    esac
    eval 'echo 1; echo 2'           # 3
    x=`:                            # 2
      echo \\`echo inner\\` &&      # 2
      true ||                       # 1
      never                         # 0
    `
    y=$(                            # 1
      echo light                    # 1
      cat </dev/null >/tmp/file     # 1
    )
    (
      exit 0                        # 1
      never                         # 0
    )
    echo a |                        # 1
      cat |                         # 1
      while read -r line; do        # 2
        echo "$line"                # 1
      done
    echo a | for i in 1; do :; done # 3
    echo job >/dev/null &           # 1
    wait                            # 1
    /case/child                     # 1
    env -i sh /case/child           # 1
    /case/plain                     # 1
    exec /case/child                # 1
    never                           # 0
    """
FILES = {
    "lib.sh": 'called() {\n  echo "$1" # 3\n}\nuncalled() {\n  never # 0\n}\n',
    "child": "#!/bin/sh\necho child # 3\n",
    "plain": "echo plain # 1\n",
}


def records(lcov):
    return {
        record[0]: {int(line): int(count) for line, count in re.findall(r"DA:(\d+),(\d+)", record[1])}
        for record in re.findall(r"SF:(.*?)\n(.*?)end_of_record\n", lcov, re.DOTALL)
    }


class Coverage(LabTest):
    def lcov(self, *arguments, candidate=SIMI):
        done = self.run_cases("--coverage", "-", *arguments, candidate=candidate)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_every_way_to_run_a_command_is_counted_with_and_without_shortcuts(self):
        sources = [self.case(MAIN), *(self.write(name, text, 0o755) for name, text in FILES.items())]
        expected = {
            str(source): {
                number: int(count[1])
                for number, line in enumerate(source.read_text().splitlines(), 1)
                if (count := re.search(r" # (\d+)$", line))
            }
            for source in sources
        }
        for candidate in (
            SIMI,
            f"plain=env SIMI_SHORTCUTS=off {SIMI}",
            self.wrapper("w", f'exec {SIMI} "$@"'),
        ):
            self.assertEqual(records(self.lcov("case.sh", candidate=candidate)), expected, candidate)

    def test_a_script_cannot_tell(self):
        self.write(
            "a.sh",
            'env; export -p; set -o; echo "$0 $# $-"; ls /proc/$$/fd; cat /proc/$$/environ; sh -c env; false',
        )
        seen = []
        for options in ([], ["--coverage", "lcov"]):
            kept = self.folder / f"kept{len(seen)}"
            self.run_cases("--control", "true", "--evidence", kept, *options, "a.sh", candidate=SIMI)
            seen.append((kept / "0-a.sh/candidates/simi/stdout").read_bytes())
        self.assertIn(b"/script/a.sh 0", seen[0])
        self.assertEqual(seen[0], seen[1])

    def test_the_summary_the_minimum_and_the_page(self):
        self.write("a.sh", "echo one\n\n# A comment.\nfalse ||\n  exit 0\necho '<never>'\n")
        self.assertIn("DA:6,0\nLF:4\nLH:3\nend_of_record\n", self.lcov("a.sh"))
        for minimum, status in (("75", 0), ("75.1", 1)):
            done = self.run_cases("--min-coverage", minimum, "--html", "r.html", "a.sh", candidate=SIMI)
            self.assertEqual(done.returncode, status)
            self.assertIn("coverage: simi ran 3 of 4 executable lines (75.0%)\n", done.stdout)
        self.assertRegex((self.folder / "r.html").read_text(), r"<td>simi \d+\.\d+")
        marked = re.findall(r"<mark[^>]*>(.*?)\n</mark>", (self.folder / "r.html").read_text())
        self.assertEqual(marked, ["echo '&lt;never&gt;'"])
        self.assert_refused(self.run_cases("--min-coverage", "101", "a.sh"), "from 0 to 100")

    def test_shards_add_up(self):
        self.write("cases/.not-shown/lib", 'if [ "$1" = a ]; then\n  echo A\nelse\n  echo B\nfi\n')
        for name in "ab":
            self.case(f"#: copy /lib.sh .not-shown/lib\n#: args {name}\n. /lib.sh\n", f"cases/{name}.sh")
        for part in (1, 2):
            self.lcov("cases", "--shard", f"{part}/2", "--json", f"{part}.json")
        merged = self.difftest("merge", "1.json", "2.json", "--coverage", "-", "--min-coverage", "100")
        self.assertEqual((merged.returncode, merged.stdout), (0, self.lcov("cases")))
        self.assertEqual(records(merged.stdout)[f"{self.folder}/cases/.not-shown/lib"], {1: 2, 2: 1, 4: 1})
        self.assertEqual(json.loads((self.folder / "1.json").read_text())["coverage"]["run"], 3)

    def test_every_script_that_was_found_counts_under_its_real_name(self):
        self.write(
            "s/a/run.sh",
            '. "${0%/*}/../lib"; echo "echo made" >made; . ./made\n[ -z "$x" ] || . "${0%/*}/unused"\n',
        )
        self.write("s/a/unused", "echo unused\n")
        self.write("s/lib", "echo library\n")
        self.write("s/b/run.sh", "echo first\nif :; then\n  a=(1 2)\nfi\n\n# A comment.\necho last\n")
        self.write("s/filtered.sh", "echo filtered\n")
        self.write("s/excluded.sh", "echo excluded\n")
        found = records(self.lcov("s", "--filter", "run", "--exclude", "excluded"))
        self.assertEqual(
            {os.path.relpath(path, self.folder): counts for path, counts in found.items()},
            {
                "s/a/run.sh": {1: 3, 2: 1},
                "s/a/unused": {1: 0},
                "s/lib": {1: 1},
                "s/b/run.sh": {1: 1, 2: 0, 3: 0, 7: 0},
                "s/filtered.sh": {1: 0},
            },
        )

    def test_it_needs_simi(self):
        self.write("a.sh", "echo a\n")
        self.assert_refused(self.run_cases("--coverage", "lcov", "a.sh"), "no candidate of this run counts")
        self.assertIn("DA:1,1", self.lcov("--candidate", SIMI, "a.sh", candidate="bash"))

    def test_counts_outlast_a_shell_that_is_killed(self):
        child = self.write("child", "for i in 1 2 3; do\n  :\ndone\nkill -KILL $$\necho never\n")
        self.case("#: copy child child\n{ sh child; } 2>/dev/null\necho $?\n")
        self.assertEqual(records(self.lcov("case.sh"))[str(child)], {1: 1, 2: 3, 4: 1, 5: 0})


if __name__ == "__main__":
    unittest.main()
