"""Usage: autotools_test.py SIMI

Configures the project beside this file under simi and under busybox ash, compares what they generate,
and builds it with simi running make's recipes and libtool.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SIMI = Path(sys.argv[1]).resolve()
LABEL = "it's  [a-z]* & (more); ~#1"


def run(folder, *command, **variables):
    environment = {"PATH": os.environ["PATH"], **variables}
    result = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if result.returncode != 0:
        raise AssertionError(f"{command}: status {result.returncode}\n{result.stdout[-2000:]}{result.stderr}")
    return result


class AutotoolsTest(unittest.TestCase):
    @classmethod
    def configure(cls, name):
        folder = cls.top / name
        folder.mkdir()
        shell = folder / "sh"
        shell.symlink_to(cls.programs[name])
        # A static busybox would run its own ar, which cannot create an archive.
        ar = shutil.which("ar")
        options = [f"--with-label={LABEL}", "--enable-commas"]
        return run(folder, shell, "../project/configure", *options, CONFIG_SHELL=shell, AR=ar)

    @classmethod
    def setUpClass(cls):
        cls.top = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.top)
        cls.programs = {"simi": SIMI, "ash": Path(shutil.which("busybox")).resolve()}
        run(
            shutil.copytree(Path(__file__).parent / "project", cls.top / "project"), "autoreconf", "--install"
        )
        with ThreadPoolExecutor() as pool:
            cls.results = dict(zip(cls.programs, pool.map(cls.configure, cls.programs), strict=True))

    def generated(self, shell, name):
        return (self.top / shell / name).read_text().replace(str(self.top / shell), "BUILD").splitlines()

    def test_each_shell_ran_configure_and_config_status_itself(self):
        for shell, program in self.programs.items():
            self.assertEqual(self.generated(shell, "configure.shell"), [str(program)])
            self.assertEqual(self.generated(shell, "config.status.shell"), [str(program)])

    def test_configure_has_no_complaint_and_needs_no_copy_with_line_numbers(self):
        self.assertEqual(self.results["simi"].stderr, "")
        self.assertFalse((self.top / "simi/configure.lineno").exists())

    def test_config_h_is_that_of_ash(self):
        lines = self.generated("simi", "config.h")
        self.assertEqual(lines, self.generated("ash", "config.h"))
        for line in ("#define HAVE_STRSPN 1", "/* #undef HAVE_NO_SUCH_FUNCTION */", "#define SIZEOF_INT 4"):
            self.assertIn(line, lines)

    def test_makefile_is_that_of_ash(self):
        self.assertEqual(self.generated("simi", "Makefile"), self.generated("ash", "Makefile"))

    def test_libtool_is_that_of_ash(self):
        self.assertEqual(self.generated("simi", "libtool"), self.generated("ash", "libtool"))

    def test_simi_runs_libtool_to_build_and_install(self):
        folder = self.top / "simi"
        shell = folder / "sh"
        log = run(folder, "make", "install", f"DESTDIR={folder}/stage").stdout
        for mode in ("compile", "link", "install"):
            self.assertRegex(log, rf"{shell} \./libtool .*--mode={mode}")
        library = folder / "stage/usr/local/lib"
        self.assertEqual(os.readlink(library / "libtally.so.1"), "libtally.so.1.2.1")
        self.assertTrue((library / "libtally.a").exists())
        # In the build folder the program is a wrapper script that libtool wrote for simi.
        self.assertEqual(self.generated("simi", "tally")[0], "#! BUILD/sh")
        self.assertEqual(run(folder, "./tally", "one two,three").stdout, f"{LABEL}: 3\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
