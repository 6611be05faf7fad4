"""The Buildroot package's variables and hooks, under a makefile that stands in for Buildroot."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
STAND_IN = """
include $(BR2_EXTERNAL_SIMI_PATH)/external.mk
define NEWLINE


endef
version:
\t@echo $(SIMI_VERSION)
copy:
\trsync -a $(SIMI_OVERRIDE_SRCDIR_RSYNC_EXCLUSIONS) $(SIMI_SITE)/ $(BASE_DIR)/simi
configure: copy
\tmeson setup --cross-file cross.ini $(SIMI_CONF_OPTS) $(BASE_DIR)/simi/build $(BASE_DIR)/simi
finalize:
\t$(foreach hook,$(SIMI_TARGET_FINALIZE_HOOKS),$($(hook))$(NEWLINE))
"""


class BuildrootPackage(unittest.TestCase):
    def setUp(self):
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.checkout = self.work / "checkout"
        for folder in ("shell", "tools", "packaging/buildroot"):
            shutil.copytree(TOP / folder, self.checkout / folder)
        for file in TOP.glob("meson*.*"):
            shutil.copy(file, self.checkout)
        (self.work / "Makefile").write_text(STAND_IN)

    def make(self, *words):
        command = ["make", "-s", f"BR2_EXTERNAL_SIMI_PATH={self.checkout}/packaging/buildroot", *words]
        return subprocess.check_output(command, cwd=self.work, text=True, timeout=300)

    def test_the_version_is_the_projects(self):
        version = re.search(r"\bversion: '([\d.]+)'", (TOP / "meson.build").read_text())[1]
        self.assertEqual(self.make("version"), f"{version}\n")

    @unittest.skipUnless(shutil.which("rsync"), "there is no rsync")
    def test_no_output_folder_in_the_checkout_is_copied(self):
        outputs = [self.checkout / name for name in ("output", "packaging/buildroot/other", "tools/third")]
        for output in outputs:
            output.mkdir()
            (output / "rootfs.img").touch()
            self.make("copy", f"BASE_DIR={output}")
            self.assertTrue((output / "simi/shell/main/main.cpp").exists())
            self.assertEqual(list((output / "simi").rglob("rootfs.img")), [])

    @unittest.skipUnless(shutil.which("rsync"), "there is no rsync")
    def test_the_copy_has_all_that_a_cross_build_reads(self):
        cross_file = (TOP / "packaging/cross/aarch64.ini").read_text().replace("'aarch64-linux-gnu-", "'")
        (self.work / "cross.ini").write_text(cross_file)
        self.make("configure", f"BASE_DIR={self.work}", "BR2_PACKAGE_SIMI_UTILITIES=y")
        self.assertIn("shell/simi", (self.work / "simi/build/meson-info/intro-installed.json").read_text())

    def test_etc_shells_lists_what_simi_provides_once(self):
        for folder in ("bin", "etc"):
            (self.work / folder).mkdir()
        self.make("finalize", f"TARGET_DIR={self.work}")
        self.assertEqual((self.work / "etc/shells").read_text(), "/bin/simi\n")
        for _ in range(2):
            self.make("finalize", f"TARGET_DIR={self.work}", "BR2_PACKAGE_SIMI_BIN_SH=y")
        self.assertEqual((self.work / "etc/shells").read_text(), "/bin/simi\n/bin/sh\n")
        self.assertEqual((self.work / "bin/sh").readlink(), Path("simi"))


if __name__ == "__main__":
    unittest.main()
