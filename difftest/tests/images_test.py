"""`run --root` and `survey --root`, on small images made from the machine's static busybox."""

import io
import json
import os
import shlex
import shutil
import struct
import subprocess
import sys
import tarfile
import unittest
from pathlib import Path

from harness import DASH, DIFFTEST, LabTest

SIMI = os.path.abspath(os.environ["SIMI"])
INIT = """
    #!/bin/sh
    . /lib/functions
    for word in $(cat /proc/cmdline); do
      case $word in root=*) root=${word#root=} ;; esac
    done
    mkdir /newroot
    mount -r "$root" /newroot
    say "root is $root"
    exec /bin/busybox switch_root /newroot /sbin/init
    """


class ImageTest(LabTest):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        (self.root / "bin").mkdir(parents=True)
        shutil.copy(shutil.which("busybox"), self.root / "bin/busybox")
        (self.root / "bin/sh").symlink_to("busybox")
        self.script("init", INIT)
        self.write("root/lib/functions", 'say() { echo "$*" >/dev/console; }\n')

    def script(self, name, text):
        self.write(f"root/{name}", text, 0o755)

    def directives(self, text):
        return "--with", self.write("directives", text)

    def in_image(self, *arguments, image="root", candidate=SIMI, **options):
        return self.results("--root", image, *arguments, candidate=candidate, **options)

    def assert_init_passes(self, *arguments, **options):
        (result,) = self.in_image(*arguments, **options).values()
        self.assertEqual(result["verdict"], "PASS", json.dumps(result, indent=1))

    def pack(self, command):
        subprocess.run(command, shell=True, check=True, cwd=self.root, stderr=subprocess.DEVNULL)


class Running(ImageTest):
    BOOT = """
        #: cmdline quiet root=/dev/vda1
        #: expect calls
        #| mount -r /dev/vda1 /newroot
        #| switch_root /newroot /sbin/init
        #: expect file /dev/console $'root is /dev/vda1\\n'
        #: expect exists /newroot /lib/functions
        """

    def test_init_reaches_its_hand_over_in_each_kind_of_image(self):
        self.pack("find . | cpio -o -H newc | zstd >../initrd; tar -czf ../root.tgz .")
        for image in ("root", "initrd", "root.tgz"):
            self.assert_init_passes(*self.directives(self.BOOT), image=image)
        self.assertFalse((self.root / "newroot").exists())

    def test_dynamic_candidates_and_a_named_control(self):
        for candidate in ("dash", "bash", f"plain=env SIMI_SHORTCUTS=off {SIMI}"):
            self.assert_init_passes(*self.directives(self.BOOT), candidate=candidate)
        self.assert_init_passes(*self.directives(self.BOOT), "--control", "dash")

    def test_coverage_has_the_paths_of_the_image(self):
        self.script("init", INIT.replace("mkdir /newroot", "mkdir /newroot; rm /lib/functions"))
        command_line = self.directives("#: cmdline root=/dev/vda1")
        done = self.run_cases("--root", "root", *command_line, "--coverage", "lcov", candidate=SIMI)
        self.assertIn("\n  /init: 7 of 7 executable lines (100.0%)\n", done.stdout)
        self.assertIn("SF:/lib/functions\nDA:1,1\n", (self.folder / "lcov").read_text())

    def test_coverage_counts_the_scripts_that_no_case_reaches(self):
        self.script("init", "#!/bin/sh\necho hi\n")
        self.script("etc/init.d/rcS", "#!/bin/sh\necho one\necho two\n")
        done = self.run_cases("--root", "root", "--min-coverage", "100", candidate=SIMI)
        self.assertIn("failed, because 1 of 3 executable lines (33.3%) ran", done.stdout)

    def test_an_init_that_ends_in_failure_proves_nothing(self):
        self.script("init", "#!/bin/sh\necho no root >/dev/console; exit 1\n")
        self.assertRegex(
            self.in_image(status=1)["/init"]["inconclusive"], "in failure.*last message: no root"
        )

    def test_links_that_the_swap_adds_are_no_divergence(self):
        for command in ("--install -s", "--install -s /bin", "rm -f /bin/ls"):
            folders = "/bin/busybox mkdir -p /sbin /usr/bin /usr/sbin"
            self.script("init", f"#!/bin/sh\n{folders}\n/bin/busybox {command}\necho ok\n")
            self.assert_init_passes()

    def test_simi_does_the_work_of_the_utilities_of_busybox(self):
        # Each program that is started uses up a process number.
        self.script(
            "init", "#!/bin/sh\n: & a=$!\nfor i in 1 2 3; do basename /a/b; done\n: & echo $(($! - a))\n"
        )
        for has_link in (False, True):
            if has_link:
                (self.root / "bin/basename").symlink_to("busybox")
            directives = self.directives("#: expect stdout $'b\\nb\\nb\\n1\\n'\n#: control-defect it forks")
            for switch, verdict in (("on", "CONTROL_DEFECT"), ("off", "UNEXPECTED")):
                candidate = f"simi=env SIMI_UTILITIES={switch} {SIMI}"
                result = self.in_image(*directives, "--control", "dash", candidate=candidate)["/init"]
                self.assertEqual(result["verdict"], verdict, result)

    def test_a_planted_fault_is_caught_and_can_be_reproduced(self):
        edit = f'[ "$1" = /init ] || exit; exec {DASH} -c "$(sed "%s" /init)"'
        self.assert_init_passes(*self.directives(self.BOOT), candidate=self.wrapper("sound", edit % ""))
        faulty = self.wrapper("faulty", edit % "s/word#root=/word/")
        result = self.in_image(*self.directives(self.BOOT), candidate=faulty, status=1)["/init"]
        self.assertIn("+mount -r root=/dev/vda1 /newroot", result["differences"][0]["diff"])
        self.assertIn("\nfaulty DIVERGE=1 ", self.difftest(program=shlex.split(result["reproduce"])).stdout)

    def test_nothing_of_the_machine_is_there_and_each_run_is_fresh(self):
        self.write("root/etc/read-only", "old\n", 0o444)
        self.script(
            "init", "#!/bin/sh\necho /*; id -u; cat /etc/read-only; echo new >/etc/read-only; rm -r /lib\n"
        )
        expected = """
            #: expect stdout $'/bin /dev /etc /init /lib /proc\\n0\\nold\\n'
            #: expect absent /lib /lib/functions
            """
        self.assert_init_passes(*self.directives(expected))

    def test_removals_and_the_console_are_compared(self):
        self.script(
            "init",
            '#!/bin/sh\n[ "$BASH" ] && rm /lib/functions; echo "1$BASH" >/dev/console; echo 2 >/dev/console',
        )
        (difference,) = self.in_image(candidate="bash")["/init"]["differences"]
        self.assertIn("+/lib/functions: removed\n", difference["diff"])
        self.assertIn("@ /dev/console\n-1\n", difference["diff"])

    def test_first_lines_work_as_in_the_kernel(self):
        self.script("etc/rc.common", '#!/bin/sh\nboot() { start; }; . "$1"; "$2"\n')
        self.script("sbin/openrc-run", '#!/bin/sh\nexec /bin/sh /etc/rc.common "$@"\n')
        for name, line in {"a": "/bin/sh /etc/rc.common", "b": "/sbin/openrc-run"}.items():
            self.script(f"etc/init.d/{name}", f"#!{line}\nstart() {{ echo started; }}\n")
        self.script("etc/init.d/c", "#! /bin/ash -e \necho started; false; echo went on\n")
        results = self.in_image(
            "--with", "rc.common", *self.directives("#: expect stdout $'started\\n'"), "etc/init.d"
        )
        verdicts = {name: result["verdict"] for name, result in results.items()}
        del verdicts["/etc/init.d/c"]  # The image has no /bin/ash, so the control cannot start it.
        self.assertEqual(
            verdicts, dict.fromkeys(["/etc/init.d/a", "/etc/init.d/b", "/etc/rc.common"], "PASS")
        )
        (self.root / "bin/ash").symlink_to("busybox")
        self.assert_init_passes(*self.directives("#: expect stdout $'started\\n'"), "/etc/init.d/c")

    def test_a_script_that_never_meets_the_candidate_proves_nothing(self):
        self.script("init", "#!/bin/busybox sh\necho hello\n")
        done = self.run_cases("--root", "root", candidate="true")
        self.assertEqual(done.returncode, 1)
        self.assertIn(
            "INCONCLUSIVE /init [true]: true never ran it: it begins with #!/bin/busybox sh", done.stdout
        )
        self.assertIn("still run in busybox's ash, not in a candidate: /init\n", done.stdout)

    def test_the_wording_of_errors_and_the_name_of_the_shell_are_no_divergence(self):
        self.script(
            "init",
            """
            #!/bin/sh
            errors() { missing; cd /none; [ a -eq 1 ]; true </none; (: ${unset?}); (: $((1/0))); (. /none); }
            errors >/log 2>&1; errors 2>/dev/console; errors 2>&1 | sed 's/^/boot: /'
            echo 'echo $0' | sh; /bin/sh -c 'echo $0'
            """,
        )
        for candidate in (SIMI, "dash"):
            self.assert_init_passes(*self.directives("#: expect status 0"), candidate=candidate)

    def test_what_a_script_says_in_the_form_of_an_error_is_compared(self):
        self.script("init", '#!/bin/sh\necho "$0: line 2: the shell is ${BASH:+b}ash"\n')
        self.assertEqual(self.in_image(candidate="bash")["/init"]["verdict"], "DIVERGE")

    def test_only_commands_that_the_image_has_are_recorders_and_they_can_be_real(self):
        self.script("init", "#!/bin/sh\nusleep 1; sleep 100; udevadm settle\n")
        self.assertIn("the command udevadm is missing", self.in_image(status=1)["/init"]["inconclusive"])
        self.assert_init_passes(*self.directives("#: real usleep\n#: expect calls $'sleep 100\\n'"))

    def test_a_known_kind_of_image_gets_its_directives(self):
        self.write("root/conf/initramfs.conf", "")
        self.script("init", "#!/bin/sh\ngrep -q root= /proc/cmdline && exec switch_root /root /sbin/init\n")
        done = self.run_cases("--root", "root")
        self.assertIn("run as with --with initramfs-tools", done.stdout)
        self.assertIn("\ndash DIVERGE=0 PASS=1 ", done.stdout)

    def test_directives_in_an_image_are_not_read(self):
        secret = self.write("secret", "secret")
        self.script("init", f"#!/bin/sh\n#: simi-case 1\n#: copy /stolen {secret}\ncat /stolen\n")
        self.assert_init_passes(*self.directives("#: expect status 1"))
        self.assertIn("take theirs from --with (2 such lines)", self.run_cases("--root", "root").stderr)

    def test_it_works_without_privileges(self):
        self.folder.chmod(0o755)
        self.write("directives", self.BOOT)
        (self.root / "lib").chmod(0o555)
        self.addCleanup((self.root / "lib").chmod, 0o755)
        here = Path(DIFFTEST).parent
        unpacker = next(filter(Path.exists, (here / "simi-initramfs", here / "../packaging/simi-initramfs")))
        # As when they are installed: in the build tree, only the owner may run the unpacker.
        program, _ = (self.write(each.name, each.read_bytes(), 0o755) for each in (Path(DIFFTEST), unpacker))
        identity = {"user": 4321, "group": 4321, "extra_groups": []} if os.geteuid() == 0 else {}
        environment = {"PATH": "/usr/bin:/bin"}
        self.assert_init_passes(
            "--with", "directives", candidate="dash", program=[program], env=environment, **identity
        )


class OtherProcessors(ImageTest):
    def setUp(self):
        super().setUp()
        # A program for 64-bit RISC-V that exits with 42: li a0, 42; li a7, 93; ecall.
        code = struct.pack("<3I", 0x02A00513, 0x05D00893, 0x00000073)
        header = b"\x7fELF\2\1\1" + struct.pack("<9xHHIQQQIHHH6x", 2, 243, 1, 0x10078, 64, 0, 0, 64, 56, 1)
        program = header + struct.pack("<II6Q", 1, 5, 0, 0x10000, 0x10000, 132, 132, 4096) + code
        (self.root / "bin/sh").unlink()
        for name in ("sh", "answer"):
            self.script(f"bin/{name}", program)
        self.script("init", "#!/bin/sh\nanswer\n")

    @unittest.skipUnless(shutil.which("qemu-riscv64-static"), "needs qemu-user-static")
    def test_its_programs_run_in_qemu(self):
        arguments = ("--root", "root", *self.directives("#: expect status 42"))
        done = self.run_cases(*arguments, candidate=SIMI)
        if "needs Linux 6.7" in done.stderr:
            self.skipTest(done.stderr)
        self.assertIn("\nsimi DIVERGE=0 PASS=1 ", done.stdout, done.stderr)

    def test_without_qemu_it_is_refused(self):
        (self.folder / "tools").mkdir()
        (self.folder / "tools/python3").symlink_to(os.path.realpath(sys.executable))
        done = self.run_cases("--root", "root", candidate=SIMI, env={"PATH": str(self.folder / "tools")})
        self.assert_refused(done, "qemu-riscv64-static is not installed")


class BadImages(ImageTest):
    def tar(self, *members):
        with tarfile.open(self.folder / "image.tar", "w", format=tarfile.GNU_FORMAT) as archive:
            archive.add(self.root, ".")
            for name, kind, target in members:
                member = tarfile.TarInfo(name)
                member.type, member.linkname = kind, str(target)
                archive.addfile(member, io.BytesIO())
        return "image.tar"

    def test_names_and_links_that_lead_out_stay_inside(self):
        canary = self.write("outside/canary", "alive")
        outside = canary.parent
        image = self.tar(
            (f"../../../../../..{outside}/a", tarfile.REGTYPE, ""),
            (f"{outside}/b", tarfile.REGTYPE, ""),
            ("out", tarfile.SYMTYPE, outside),
            ("out/canary", tarfile.REGTYPE, ""),
            ("up", tarfile.SYMTYPE, f"../../../../..{outside}"),
            ("up/c", tarfile.REGTYPE, ""),
            *((name, tarfile.SYMTYPE, outside) for name in ("proc", "dev", ".simi")),
        )
        expected = f"#: expect exists {outside}/a {outside}/b {outside}/c\n#: expect file {canary} ''"
        self.assert_init_passes(*self.directives(expected), image=image)
        self.assertEqual((os.listdir(outside), canary.read_text()), (["canary"], "alive"))

    def test_a_link_in_a_folder_means_a_file_of_the_image(self):
        (self.root / "etc").symlink_to(self.write("outside/script.sh", "echo outside\n").parent)
        self.assert_refused(self.run_cases("--root", "root", "/etc/script.sh"), "in the image: No such file")

    def test_what_cannot_be_used_is_refused_with_the_reason(self):
        def refused(image, message, *arguments):
            self.assert_refused(self.run_cases("--root", image, *arguments), message)

        refused(self.tar(("hard", tarfile.LNKTYPE, "../../etc/passwd")), "not in the archive")
        refused(
            self.tar(("a/b", tarfile.REGTYPE, ""), ("a", tarfile.SYMTYPE, "/tmp")), "both a folder and a file"
        )
        whole = (self.folder / self.tar()).read_bytes()
        refused(self.write("cut", whole[:100_000]), "cut short")
        refused(self.write("damaged", whole[:512] + b"x" * 512 + whole[1024:]), "damaged")
        refused(self.write("squash", b"hsqs" + bytes(100)), "unsquashfs")
        refused(self.write("ext4", bytes(1080) + b"\x53\xef" + bytes(100)), "debugfs")
        refused(self.write("disk", bytes(510) + b"\x55\xaa"), "a disk image")
        refused("absent", "absent: No such file")
        refused("root", "--root needs the sandbox", "--no-sandbox")
        (self.root / "init").unlink()
        refused("root", "has no /init")


class Finding(ImageTest):
    def setUp(self):
        super().setUp()
        self.script(
            "sbin/tool", '#!/bin/sh\nfor f in /conf/*; do . "$f"; done; . "${0%/*}/../lib/$name.in"\n'
        )
        self.write("root/lib/functions", ". /lib/deeper\n")
        self.write("root/lib/deeper", "array=(a b)\n")
        self.write("root/lib/extra.in", "x=1\n")
        self.write("root/conf/settings", "x=1\n")
        self.write("root/conf/README", "Not (shell).\n")
        self.script("bin/report", "#!/usr/bin/python3\n")

    def test_survey_follows_the_dot_command_and_counts_what_it_leaves_out(self):
        self.pack("tar -cf ../root.tar .")
        for arguments, top in ((["--root", "root.tar"], ""), (["root"], "root")):
            report = json.loads(self.difftest("survey", "--json", *arguments).stdout)
            self.assertEqual(report["scripts"], 6)
            self.assertEqual([failure["script"] for failure in report["failures"]], [f"{top}/lib/deeper"])
            self.assertEqual(
                {each["reason"]: each["files"] for each in report["passed_over"]},
                {"binary": 2, "for another interpreter": 1, "without #! and read by no script": 1},
            )

    def test_run_does_so_too(self):
        self.assertEqual(list(self.in_image("--parse-only")), ["/init", "/lib/functions", "/lib/deeper"])
        self.assertIn(
            "\npassed over 4 files: 2 binary (such as /bin/busybox); 1 for",
            self.run_cases("--root", "root", "/").stdout,
        )


if __name__ == "__main__":
    unittest.main()
