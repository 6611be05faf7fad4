"""`simi-difftest boot` with a stand-in for qemu. `./dev boot` has real boots."""

import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import DIFFTEST, LabTest

X86_64 = bytes(0x202) + b"HdrS" + bytes(0x30) + b"\1" + bytes(100)


@unittest.skipUnless(os.uname().machine == "x86_64", "the images hold this machine's programs")
class BootTest(LabTest):
    def setUp(self):
        super().setUp()
        self.write("kernel", X86_64)
        self.write("root/init", "#!/bin/sh\n", 0o755)
        self.write("root/bin/sh", Path("/bin/sh").read_bytes(), 0o755)
        self.qemu('printf "%s\\n" "$@" >"$0.arguments"\necho "qemu: out of luck" >&2\nexit 1')
        (self.folder / "tmp").mkdir()
        self.environment = {
            "PATH": f"{self.folder}/bin:/usr/bin:/bin",
            "TMPDIR": str(self.folder / "tmp"),
        }

    def qemu(self, body):
        self.write("bin/qemu-system-x86_64", f"#!/bin/sh\n{body}\n", 0o755)

    def boot(self, *arguments, images=("root", "root")):
        done = self.difftest("boot", "--kernel", "kernel", *arguments, *images, env=self.environment)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        return done

    def arguments(self, *arguments):
        self.assert_refused(self.boot("--jobs", "1", *arguments), "ended with exit code 1: qemu: out of luck")
        return (self.folder / "bin/qemu-system-x86_64.arguments").read_text()

    def test_a_wrong_command_line_is_explained(self):
        self.assert_refused(self.difftest("boot", "root"), "--kernel is needed")
        self.assert_refused(self.boot(images=()), "name OLD")
        self.assert_refused(self.boot("--new-disk", "kernel"), "--new-disk needs --disk")
        self.assert_refused(self.boot("--until", "("), "--until")
        self.assert_refused(self.boot("--answer", "yes"), "write REGEX=KEYS")

    def test_a_missing_qemu_is_named_with_its_package(self):
        self.environment["PATH"] = "/nowhere"
        self.assert_refused(
            self.boot(), "qemu-system-x86_64 is not installed; Debian has it in qemu-system-x86"
        )

    def test_what_is_no_kernel_is_refused(self):
        self.write("kernel", "some text\n")
        self.assert_refused(self.boot(), "kernel is no Linux kernel")
        self.write("kernel", X86_64.replace(b"\1", b"\0"))
        self.assert_refused(self.boot(), "only kernels for x86-64, aarch64 and armv7")

    def test_what_is_no_image_is_refused(self):
        self.write("notes", "some text\n")
        self.assert_refused(self.boot(images=("notes",)), "notes")
        self.assert_refused(self.boot(images=("absent",)), "absent: no such image or folder")
        self.assert_refused(self.boot("--disk", "root"), "root is no disk image")
        self.assert_refused(
            self.boot(images=("root", "root/bin")), "root/bin has neither /init nor /sbin/init"
        )

    def test_an_image_for_another_processor_is_refused(self):
        self.write("root/bin/sh", b"\x7fELF\1\1\1" + bytes(11) + b"\x28\0" + bytes(100), 0o755)
        self.assert_refused(self.boot(), "and the kernel for x86-64")

    def test_a_refused_swap_is_passed_on(self):
        self.assert_refused(
            self.boot("--shell", "kernel", images=("root",)), "simi-initramfs makes no NEW of root"
        )

    def test_a_silent_kernel_is_blamed_for_its_console(self):
        self.qemu("exit 0")
        self.assert_refused(self.boot(), "it has no serial console ttyS0")

    def test_an_early_panic_is_quoted(self):
        self.qemu('echo "[    0.100000] Kernel panic - not syncing: no memory"\nexec sleep 600')
        self.assert_refused(self.boot(), "Kernel panic - not syncing: no memory")

    def test_the_machine_has_no_network_and_never_writes_its_disk(self):
        self.write("a,b", "disk")
        arguments = self.arguments("--disk", "a,b", "--qemu-args", "-name 'two words'")
        self.assertIn("\n-nic\nnone\n", arguments)
        self.assertIn("\n-icount\nshift=0,sleep=off\n", arguments)
        self.assertIn(f",snapshot=on,format=raw,file={self.folder}/a,,b\n", arguments)
        self.assertTrue(arguments.endswith("\n-name\ntwo words\n"), arguments)

    def test_the_disk_is_where_the_image_can_find_it(self):
        self.write("disk", "disk")
        self.write("root/lib/modules/6.1/modules.builtin", "kernel/drivers/nvme/host/nvme.ko\n")
        self.assertRegex(self.arguments("--disk", "disk"), r"\nroot=/dev/nvme0n1 (?s:.*)\nnvme,drive")
        named = self.arguments("--disk", "disk", "--cmdline", "root=/dev/vda2 -- single")
        self.assertRegex(named, r"\nroot=/dev/vda2 console=ttyS0 .* -- single\n(?s:.*)\nvirtio-blk-pci,")
        self.assertNotIn("nvme", named)

    def test_a_report_does_not_replace_an_image(self):
        for option in ("--html", "--record"):
            self.assert_refused(self.boot(option, "root/init"), "root/init")
        self.assertEqual((self.folder / "root/init").read_text(), "#!/bin/sh\n")

    def test_an_interrupt_leaves_nothing_behind(self):
        self.qemu('echo $$ >"$0.new" && mv "$0.new" "$0.pid"\nexec sleep 600')
        note = self.folder / "bin/qemu-system-x86_64.pid"
        command = [DIFFTEST, "boot", "--kernel", "kernel", "--jobs", "1", "root", "root"]
        with subprocess.Popen(
            ["env", "--default-signal", *command],
            cwd=self.folder,
            env=self.environment,
            stderr=subprocess.DEVNULL,
        ) as lab:
            deadline = time.monotonic() + 120
            while not note.exists() and lab.poll() is None and time.monotonic() < deadline:
                time.sleep(0.01)
            lab.send_signal(signal.SIGINT)
            self.assertEqual(lab.wait(120), -signal.SIGINT)
        self.assertFalse(Path("/proc", note.read_text().strip()).exists())
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])


if __name__ == "__main__":
    unittest.main()
