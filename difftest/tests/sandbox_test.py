"""A case cannot reach the machine, the lab or another run, and nothing of it is left."""

import os
import shutil
import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path

from harness import DIFFTEST, LabTest


def running(marker):
    """The processes that have this argument."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if marker.encode() in file.read_bytes().split(b"\0"):
                found.append(file.parent.name)
        except OSError:
            continue
    return found


class Confinement(LabTest):
    def setUp(self):
        super().setUp()
        self.marker = f"1000.{os.getpid()}"
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.scratch), "LEAKED": "yes"}

    def test_a_destructive_init_harms_only_its_own_root(self):
        canary = self.write("canary", "alive")
        self.assert_passes(f"""
            #: user root
            #: expect stdout $'refused\\nended 137\\ndone\\n'
            #: expect absent /etc/passwd /tmp /bin
            # The rest is safe only in a sandbox.
            [ $$ = 2 ] && [ ! -e {canary} ] || exit
            mount -t tmpfs none /mnt || echo refused
            sleep 1000 & kill -9 -1; kill -9 1; wait $!; echo ended $?
            rm -rf /tmp /etc /bin /run /var /case /home /proc /dev; echo done
            """)
        self.assertEqual(canary.read_text(), "alive")

    def test_no_privileges_and_only_the_own_root_is_writable(self):
        for user in ("user", "root"):
            self.assert_passes(f"""
                #: user {user}
                #: expect stdout $'CapEff:\\t0000000000000000\\n/\\n0 1 2 3\\n'
                grep CapEff /proc/self/status
                awk '$4 !~ /^ro/ {{ print $2 }}' /proc/mounts
                echo $(ls /proc/self/fd /proc/1/fd 2>/dev/null | grep -v :)
                """)

    def test_no_network(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            port = server.getsockname()[1]
            self.assert_passes(f"#: expect status 1\nbash -c ': >/dev/tcp/127.0.0.1/{port}'")

    def test_each_run_is_fresh_and_owes_nothing_to_the_caller(self):
        case = """
            #: expect stdout $'/case 0022 sandbox\\n'
            mkdir /newroot /run/lock /tmp/mine && echo $PWD $(umask) $(uname -n) $LEAKED
            """
        self.assert_passes(case, "--jobs", "1", env=self.environment, umask=0o077)

    def test_a_supplied_link_does_not_lead_out(self):
        for number, target in enumerate((self.folder, f"/host{self.folder}", f"../../host{self.folder}")):
            self.case(f"#: link /out {target}\n#: file /out/escaped text\n", f"cases/{number}.sh")
        self.assertEqual([result["verdict"] for result in self.results("cases").values()], ["ERROR"] * 3)
        self.assertFalse((self.folder / "escaped").exists())

    def test_an_exposed_folder_is_read_only(self):
        shown = self.write("shown/file", "text", 0o666).parent
        shown.chmod(0o777)
        self.assert_passes(f"#: expect stdout text\nrm -f {shown}/file; cat {shown}/file", "--expose", shown)

    def test_parse_only_runs_share_a_sandbox_that_they_cannot_change(self):
        self.write("tree/a.sh", "")
        self.write("tree/b.sh", "")
        writer = self.wrapper(
            "writer",
            '[ "$1" = -n ] || exit 0; ! touch /tmp/x "$2" && [ "$(echo /script/*)" = "$2" ] && dash "$@"',
        )
        self.results("--parse-only", "--jobs", "1", "tree", candidate=writer, status=0)

    def test_background_jobs_are_ended_and_orphans_reaped(self):
        self.assert_passes(f"""
            #: expect stdout $'reaped\\n'
            setsid sleep {self.marker} &
            orphan=$(true & echo $!)
            while kill -0 $orphan; do sleep 0.01; done; echo reaped
            """)
        self.assertEqual(running(self.marker), [])

    def test_ctrl_c_leaves_nothing_behind(self):
        self.write("a.sh", f"trap '' INT TERM; setsid sleep {self.marker} & sleep {self.marker}\n")
        report = self.write("report.json", '{"format": "simi-difftest-report"}')
        for extra in ([], ["--no-sandbox"]):
            command = [
                DIFFTEST,
                "run",
                "--candidate",
                "dash",
                "--timeout",
                "600",
                "--json",
                report,
                "a.sh",
                *extra,
            ]
            with subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            ) as lab:
                deadline = time.monotonic() + 120
                while len(running(self.marker)) < 2 and time.monotonic() < deadline and lab.poll() is None:
                    time.sleep(0.02)
                started = running(self.marker)
                os.killpg(lab.pid, signal.SIGINT)
                self.assertEqual(lab.wait(120), -signal.SIGINT)
            self.assertEqual(len(started), 2)
            self.assertEqual(running(self.marker), [])
            self.assertEqual(list(self.scratch.iterdir()), [])
            self.assertEqual(report.read_text(), '{"format": "simi-difftest-report"}')

    def test_it_works_without_privileges(self):
        self.folder.chmod(0o755)
        program = shutil.copy(DIFFTEST, self.folder)
        identity = {"user": 4321, "group": 4321, "extra_groups": []} if os.geteuid() == 0 else {}
        case = """
            #: record /sbin/switch_root
            #: expect calls $'switch_root /newroot\\n'
            #: expect file /newroot/f $'1000\\n'
            mkdir /newroot; id -u >/newroot/f; chmod 0 /newroot/f /newroot; exec switch_root /newroot
            """
        self.assert_passes(case, program=[program], **identity)

    def test_without_a_sandbox_it_refuses_unless_told(self):
        # The limit is that of a namespace made for this test.
        forbid = 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"'
        program = ["unshare", "--map-root-user", "sh", "-c", forbid, "sh", DIFFTEST]
        self.write("a.sh", f"echo ran >{self.folder}/ran; sh -c 'echo {{a,b}}' >file\n")
        self.assert_refused(self.run_cases("a.sh", program=program), "cannot make a sandbox")
        self.assertRegex(
            self.run_cases("a.sh", program=program).stderr,
            "apparmor_restrict_unprivileged_userns=0.*seccomp=unconfined.*max_user_namespaces.*--no-sandbox",
        )
        self.assertFalse((self.folder / "ran").exists())

        result = self.result("--no-sandbox", "a.sh", candidate="bash", program=program)
        self.assertEqual(result["differences"], [{"column": "tree", "diff": "@ /case/file\n-{a,b}\n+a b\n"}])
        self.assertTrue((self.folder / "ran").exists())
        self.assertIn("needs a sandbox", self.result("--no-sandbox", self.case("#: record tool"))["detail"])


if __name__ == "__main__":
    unittest.main()
