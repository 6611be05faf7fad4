#!/usr/bin/env python3
"""Run scripts in a root that holds the static shell as /bin/sh and nothing else: no /proc, /dev or /tmp."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
import confinement

INIT = """#!/bin/sh
option() {
  for word in $cmdline; do
    case $word in
      "$1"=*) echo "${word#*=}"; return ;;
    esac
  done
  return 1
}
read -r cmdline <<END
quiet root=/dev/vda2 rootfstype=ext4
END
root=$(option root) || exit
while read -r device point; do
  echo "$device on $point"
done <<END
$root /
$(option resume || echo none) swap
END
echo "pid $$ sees" /*
"""


@unittest.skipUnless("SIMI_STATIC" in os.environ, "SIMI_STATIC is not set")
class BareRoot(unittest.TestCase):
    def assert_prints(self, expected, **scripts):
        """Runs /init as PID 1, with the shortcuts on and off."""
        with tempfile.TemporaryDirectory() as folder:
            sandbox = confinement.sandbox("--as-pid-1", "--clearenv")
            sandbox += ["--ro-bind", os.environ["SIMI_STATIC"], "/bin/sh"]
            for name, text in scripts.items():
                path = Path(folder, name)
                path.write_text(text)
                path.chmod(0o755)
                sandbox += ["--ro-bind", str(path), f"/{name}"]
            for shortcuts in ("on", "off"):
                with self.subTest(shortcuts=shortcuts):
                    command = [
                        *sandbox,
                        "--setenv",
                        "SIMI_SHORTCUTS",
                        shortcuts,
                        "--remount-ro",
                        "/",
                        "/init",
                    ]
                    result = subprocess.run(
                        command, input="typed\n", capture_output=True, text=True, timeout=120, check=False
                    )
                    self.assertEqual((result.returncode, result.stdout, result.stderr), (0, expected, ""))

    def test_access_goes_by_mode_bits_and_in_posix_mode_by_the_system(self):
        # The mount is read-only whatever the mode says, and the capability opens a file of mode 0.
        tests = "[ -w /bin/sh ]; echo $?; [ -r /secret ]; echo $?"
        command = confinement.sandbox(
            *(
                "--uid",
                "1000",
                "--cap-add",
                "CAP_DAC_OVERRIDE",
                "--ro-bind",
                os.environ["SIMI_STATIC"],
                "/bin/sh",
            ),
            *(
                "--perms",
                "0000",
                "--file",
                "0",
                "/secret",
                "/bin/sh",
                "-c",
                f"{tests}; set -o posix; {tests}",
            ),
        )
        self.assertEqual(confinement.run(command, stdout=subprocess.PIPE).stdout, b"0\n1\n1\n0\n")

    def test_functions_case_here_documents_and_substitutions(self):
        self.assert_prints("/dev/vda2 on /\nnone on swap\npid 1 sees /bin /init\n", init=INIT)

    def test_a_here_document_larger_than_a_pipe(self):
        init = "#!/bin/sh\nread -r line <<END\n$(printf %0200000d 0)\nEND\necho ${#line}\n"
        self.assert_prints("200000\n", init=init)

    def test_a_file_without_an_interpreter_line_runs_as_a_script(self):
        self.assert_prints("hook got a\n", init="#!/bin/sh\n/hook a\n", hook='echo "hook got $1"\n')

    def test_a_background_command_gets_empty_input(self):
        self.assert_prints("1 []\n", init='#!/bin/sh\n{ read -r line; echo "$? [$line]"; } &\nwait\n')

    def test_pid_1_outlives_signals_that_it_does_not_trap(self):
        init = "#!/bin/sh\nfor name in INT TERM HUP QUIT; do kill -s $name $$; done\necho alive\n"
        self.assert_prints("alive\n", init=init)

    def test_pid_1_reaps_orphans(self):
        init = "#!/bin/sh\norphan=$(: & echo $!)\nwhile kill -0 $orphan 2>&-; do :; done\necho reaped\n"
        self.assert_prints("reaped\n", init=init)


if __name__ == "__main__":
    unittest.main()
