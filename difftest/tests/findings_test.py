"""From divergences to findings: --vote, --findings, --write-known-failures and the dialects of fuzz."""

import json
import shlex
import unittest

from harness import DASH, LabTest

PATIENT = ("--timeout", "120")
BASH = (*PATIENT, "--control", "dash", "--candidate", "bash")
VOTERS = (*PATIENT, "--vote", "--candidate=bash", "--candidate=dash", "--candidate=ash=busybox ash")


class Vote(LabTest):
    def verdicts(self, script, *options):
        done = self.difftest("run", *VOTERS, *options, "--json", "-", self.write("case.sh", script))
        results = json.loads(done.stdout)["cases"][0]["results"]
        return done.returncode, {shell: result["verdict"] for shell, result in results.items()}

    def test_the_odd_one_out_is_the_suspect_wherever_it_sits(self):
        self.assertEqual(self.verdicts("echo {a,b}"), (1, {"bash": "DIVERGE", "dash": "PASS", "ash": "PASS"}))
        self.assertEqual(
            self.verdicts(r"echo 'a\tb'"), (1, {"bash": "PASS", "dash": "DIVERGE", "ash": "PASS"})
        )

    def test_agreement_passes(self):
        self.assertEqual(self.verdicts("echo a"), (0, {"bash": "PASS", "dash": "PASS", "ash": "PASS"}))

    def test_without_a_majority_none_passes(self):
        status, verdicts = self.verdicts(r"echo {a,b} 'a\tb'")
        self.assertEqual((status, set(verdicts.values())), (1, {"SPLIT"}))
        status, verdicts = self.verdicts("echo {a,b}", "--candidate=again=bash")
        self.assertEqual((status, set(verdicts.values())), (1, {"SPLIT"}))

    def test_the_command_that_reproduces_it_votes_too(self):
        done = self.difftest("run", *VOTERS, self.write("case.sh", "echo {a,b}"))
        command = next(line for line in done.stdout.splitlines() if "reproduce:" in line).split(":", 1)[1]
        self.assertRegex(
            self.difftest(program=shlex.split(command)).stdout, "bash DIVERGE=1 .*\ndash DIVERGE=0"
        )

    def test_two_shells_cannot_vote(self):
        self.assert_refused(self.difftest("run", "--vote", self.write("case.sh", ":")), "three shells")


class Findings(LabTest):
    def setUp(self):
        super().setUp()
        self.write("cases/1.sh", "echo one\nfor i in 1; do echo {a,b}; done\n")
        self.write("cases/2.sh", "f() { printf '%s' x{1,2}; }\nf\n")
        self.write("cases/3.sh", "echo two\necho $'<b>'\n")
        self.write("cases/same.sh", "echo three\n")

    def find(self, *options, folder="out"):
        return self.difftest("run", *BASH, "--findings", folder, *options, "cases")

    def test_groups_lead_the_reports_and_each_has_a_case_that_diverges(self):
        done = self.find("--json", "report.json", "--html", "report.html")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout, r"\A2 findings from 3 new divergences\n\nFINDING bash, 2 cases: ")
        braces, quotes = json.loads((self.folder / "report.json").read_text())["findings"]["groups"]
        self.assertEqual(
            (sorted(braces["cases"]), quotes["cases"]), (["cases/1.sh", "cases/2.sh"], ["cases/3.sh"])
        )
        self.assertRegex("\n".join(braces["script"]), r"\Aecho \S*\{\w*,\w*\}\Z")
        self.assertEqual(
            [(r["shell"], r["is_suspect"]) for r in braces["results"]], [("dash", False), ("bash", True)]
        )
        self.assertRegex(
            (self.folder / braces["file"]).read_text(), r"2 cases(.*\n)+# dash: status 0.*\n# bash: "
        )
        page = (self.folder / "report.html").read_text()
        self.assertLess(page.index("<h2>Findings"), page.index("<h2>Failures"))
        self.assertIn("bash DIVERGE=2 PASS=0 ", self.difftest("run", *BASH, "out").stdout)

    def test_a_script_stays_text_in_the_page(self):
        faulty = self.wrapper("faulty", f'grep -qs "<b>" "$1" && exit 3\nexec {DASH} "$@"')
        self.run_cases("--control=dash", "--findings=out", "--html=page", "cases/3.sh", candidate=faulty)
        page = (self.folder / "page").read_text()
        self.assertRegex(page, "<pre class=script>.*&lt;b&gt;")
        self.assertNotIn("<b>", page)

    def test_a_case_takes_along_what_it_needs_of_its_world(self):
        case = self.case("#: file code\n#| echo {a,b}\n#: file unused\n#| text\necho one\n. ./code\n")
        self.difftest("run", *BASH, "--findings", "out", case)
        self.assertNotIn("unused", (self.folder / "out/bash-1.sh").read_text())
        self.assertIn("bash DIVERGE=1 PASS=0 ", self.difftest("run", *BASH, "out").stdout)

    def test_known_failures_are_no_findings(self):
        self.write("known", "1.sh braces\n2.sh braces\n")
        self.assertIn("1 finding from 1 new divergence\n", self.find("--known-failures", "known").stdout)

    def test_what_the_budget_leaves_is_counted(self):
        done = self.find("--budget", "0.001", "--json", "-")
        findings = json.loads(done.stdout)["findings"]
        self.assertGreater(findings["out_of_time"], 0)
        self.assertEqual(findings["out_of_time"] + sum(group["count"] for group in findings["groups"]), 3)

    def test_merge_joins_the_groups_of_shards(self):
        for shard in (1, 2):
            self.find("--filter=[12].sh", f"--shard={shard}/2", f"--json={shard}.json", folder=f"out{shard}")
        self.assertIn("1 finding from 2 new divergences", self.difftest("merge", "1.json", "2.json").stdout)

    def test_earlier_findings_are_not_overwritten(self):
        self.write("out/bash-1.sh", "mine")
        self.assert_refused(self.find(), "not empty")
        self.assert_refused(self.difftest("run", *BASH, "--budget", 1, "cases"), "--findings")


class WrittenList(LabTest):
    def test_every_kind_of_failure_is_written_and_then_known(self):
        faulty = self.wrapper(
            "faulty",
            f"""case $1 in
                *hangs*) exec sleep 600;; *crashes*) kill -SEGV $$;; *floods*) exec yes;; *differs*) exit 3;;
            esac
            exec {DASH} "$@" """,
        )
        for name in ("crashes", "floods", "it differs", "passes"):
            self.write(f"cases/{name}.sh", "echo a\n")
        self.case("#: timeout 1\necho a\n", "cases/hangs.sh")
        self.results("--write-known-failures", "list", "cases", candidate=faulty, status=1)
        self.assertEqual(
            (self.folder / "list").read_text(),
            "#: simi-known-failures 1\ncases/crashes.sh CRASH\ncases/floods.sh OVERFLOW\n"
            "cases/hangs.sh TIMEOUT\n'cases/it differs.sh' DIVERGE: status, stdout\n",
        )
        self.results("--known-failures", "list", "cases", candidate=faulty, status=0)

    def test_an_update_keeps_what_a_person_wrote_and_drops_what_passes(self):
        for name, script in {"old": "echo {a,b}", "new": "echo {c,d}", "mended": "echo a"}.items():
            self.write(f"cases/{name}.sh", script)
        kept = "# A comment.\nold.sh my reason\nelsewhere.sh not in this run\n"
        listed = self.write("list", kept + "mended.sh it was wrong\n")
        self.difftest("run", *BASH, "--write-known-failures", "bash=list", "cases")
        self.assertEqual(listed.read_text(), kept + "cases/new.sh DIVERGE: stdout\n")

    def test_a_file_that_is_no_list_is_left_alone(self):
        script = self.write("case.sh", "true\n")
        self.assert_refused(self.difftest("run", *BASH, "--write-known-failures", script, script), "case.sh")
        self.assertEqual(script.read_text(), "true\n")


class Dialects(LabTest):
    def test_a_missing_feature_is_reported_once_and_left_out(self):
        shells = (*PATIENT, "--control=bash=bash --posix", "--candidate=dash")
        done = self.difftest("fuzz", "--dialect=posix", "--count=10", *shells)
        self.assertEqual(done.stdout.count("left out: $'...', which dash lacks\n"), 1)
        self.assertRegex(done.stdout, r"dash DIVERGE=[01] PASS=(9|10) ")

    def test_the_search_for_findings_uses_both_grammars(self):
        faulty = self.wrapper("faulty", 'exec busybox ash -f "$@"')
        done = self.difftest(
            "fuzz", *PATIENT, "--candidate", faulty, "--findings=out", "--budget=6", "--json=-"
        )
        self.assertEqual(done.returncode, 1, done.stderr)
        names = [case["name"] for case in json.loads(done.stdout)["cases"]]
        self.assertEqual(names[:2], ["fuzz/1", "fuzz/checks/1"])

    def test_bad_arguments_are_refused(self):
        self.assert_refused(self.difftest("fuzz", "--dialect=ksh"), "ash, posix")
        self.assert_refused(
            self.difftest("fuzz", "--dialect=posix", "--grammar=processes"), "only the dialect"
        )
        self.assert_refused(self.difftest("fuzz", "--without=pipefail"), "--dialect posix")


if __name__ == "__main__":
    unittest.main()
