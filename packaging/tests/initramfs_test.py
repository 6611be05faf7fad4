"""Usage: initramfs_test.py SIMI_INITRAMFS

Runs simi-initramfs on images made here, and reads its results with GNU cpio and each compressor's program.
"""

import os
import random
import re
import shutil
import stat
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = os.path.abspath(sys.argv[1])
COMPRESSORS = ["gzip", "bzip2", "xz --check=crc32", "lzma", "zstd", "lz4 -l", "lzop"]
DIRECTORY, FILE, PROGRAM, LINK = 0o40755, 0o100644, 0o100755, 0o120777


def elf(body, machine=62, dynamic=False):
    header = b"\x7fELF\2\1" + struct.pack("<12xH12xQ14xHH6x", machine, 64, 56, 1)
    return header + struct.pack("<I52x", 3 if dynamic else 1) + body


MARKS = b"SIMI_SHORTCUTS\0simi 0.2.0\n"
SHELL, BUSYBOX = elf(MARKS), elf(random.Random(1).randbytes(300_000) + bytes(300_000), dynamic=True)
APPLETS = b"\0BusyBox v1\0\0ash\0cat\0mount\0reboot\0sh\0uname\0\0"
NEEDS_LINKS = APPLETS + b"BusyBox is a multi-call binary that combines many"
STANDALONE = NEEDS_LINKS + b" to run built-in utilities without $PATH search."


def position_independent(order, wide, body, tag=7):
    """ET_DYN without an interpreter: one segment with all of the file, and a dynamic section with one tag."""
    start, size = (176, 176 + 32 + len(body)) if wide else (116, 116 + 16 + len(body))
    header = b"\x7fELF" + bytes([1 + wide, 1 + (order == ">")])
    if wide:
        fields = (3, 62, 64, 56, 2, 1, 0, size, 2, start, 32, tag)
        return header + struct.pack(order + "10xHH12xQ14xHH6x" + "I4xQ16xQ16x" * 2 + "Q24x", *fields) + body
    fields = (3, 8, 52, 32, 2, 1, 0, size, 2, start, 16, tag)
    return header + struct.pack(order + "10xHH8xI10xHH6x" + "II8xI12x" * 2 + "I12x", *fields) + body


def entry(name, mode, data=b"", inode=None, links=1, owner=(0, 0), device=(0, 0)):
    return name, mode, data, inode, links, owner, device


def cpio(*entries, magic=b"070701"):
    archive = bytearray()
    for number, (name, mode, data, inode, links, owner, device) in enumerate(
        [*entries, entry("TRAILER!!!", 0)]
    ):
        name = os.fsencode(name) + b"\0"
        checksum = sum(data) if magic == b"070702" and stat.S_ISREG(mode) else 0
        fields = (
            inode or number + 1,
            mode,
            *owner,
            links,
            10**9,
            len(data),
            0,
            0,
            *device,
            len(name),
            checksum,
        )
        for part in (magic + b"%08X" * 13 % fields + name, data):
            archive += part + bytes(-len(part) % 4)
    return bytes(archive)


def pipe(command, data, **options):
    return subprocess.run(command.split(), input=data, capture_output=True, check=True, **options).stdout


BASE = [
    entry("bin", DIRECTORY),
    entry("bin/busybox", PROGRAM, BUSYBOX),
    entry("bin/sh", LINK, b"busybox"),
    entry("init", PROGRAM, b"#!/bin/sh\n[[ -e /x ]] || echo ${0/a/b}\n"),
]
MICROCODE = cpio(entry("kernel/x86/microcode/GenuineIntel.bin", FILE, b"\1\2\3")) + bytes(200)


class InitramfsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.old, self.new, self.shell = (self.folder / name for name in ("old image", "new image", "static"))
        self.shell.write_bytes(SHELL)

    def run_tool(self, image, *options):
        self.old.write_bytes(image)
        command = [TOOL, "--shell", self.shell, *options, self.old, self.new]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.assertEqual(self.old.read_bytes(), image)
        return result

    def rewrite(self, image):
        self.new.unlink(missing_ok=True)
        result = self.run_tool(image)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return self.new.read_bytes()

    def refusal(self, image):
        result = self.run_tool(image)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertNotIn("Traceback", result.stderr)
        self.assertFalse(self.new.exists())
        return result.stderr

    def unpack(self, archive):
        root = Path(tempfile.mkdtemp(dir=self.folder))
        pipe("cpio -id --no-preserve-owner", archive, cwd=root)
        return root

    def assert_replaced(self, archive):
        root = self.unpack(archive)
        self.assertEqual((root / "bin/sh").read_bytes(), SHELL)
        self.assertEqual((root / "bin/sh").lstat().st_mode, PROGRAM)
        self.assertEqual((root / "bin/busybox").read_bytes(), BUSYBOX)
        return root

    def test_plain_archives_with_and_without_checksums(self):
        self.assert_replaced(self.rewrite(cpio(*BASE)))
        self.assertEqual(pipe("cpio -i --only-verify-crc", self.rewrite(cpio(*BASE, magic=b"070702"))), b"")
        self.assert_replaced(self.new.read_bytes())

    def test_each_compressor_is_kept_and_so_are_the_parts_around_it(self):
        overlay = pipe("gzip", cpio(entry("etc/extra", FILE, b"x")))
        for compressor in COMPRESSORS:
            with self.subTest(compressor):
                main = pipe(compressor, cpio(*BASE))
                for after in (b"", bytes(8) + overlay):
                    image = self.rewrite(MICROCODE + main + after)
                    self.assertTrue(image.startswith(MICROCODE + main[:2]) and image.endswith(after))
                    stream = image[len(MICROCODE) : len(image) - len(after)]
                    self.assert_replaced(pipe(compressor.split()[0] + " -dc", stream))

    def test_a_plain_archive_after_a_compressed_one_stays_aligned(self):
        overlay = cpio(entry("etc/extra", FILE, b"x"))
        for size in range(4):
            self.shell.write_bytes(elf(MARKS + random.Random(2).randbytes(size)))
            main = pipe("gzip", cpio(*BASE))
            image = self.rewrite(main + bytes(-len(main) % 4) + overlay)
            self.assertEqual(image.index(overlay) % 4, 0)

    def test_boot_configuration_is_kept(self):
        text = b"kernel.quiet\n\0\0\0"
        bootconfig = text + struct.pack("<II", len(text), sum(text)) + b"#BOOTCONFIG\n"
        self.assertTrue(self.rewrite(pipe("gzip", cpio(*BASE)) + bootconfig).endswith(bootconfig))

    def test_hard_links_keep_busybox_wherever_the_data_is(self):
        for names in (("sh", "busybox", "ls"), ("busybox", "sh", "ls"), ("busybox", "ls", "sh")):
            for carrier in (names[0], names[-1]):
                with self.subTest(names=names, carrier=carrier):
                    links = [entry(f"bin/{n}", PROGRAM, BUSYBOX * (n == carrier), 77, 3) for n in names]
                    root = self.assert_replaced(self.rewrite(cpio(BASE[0], *links)))
                    self.assertTrue((root / "bin/ls").samefile(root / "bin/busybox"))

    def test_merged_usr(self):
        files = [entry("./usr/" + name, mode, data) for name, mode, data, *_ in BASE[:3]]
        root = self.assert_replaced(self.rewrite(cpio(entry("./bin", LINK, b"usr/bin"), *files)))
        self.assertTrue((root / "bin").is_symlink())

    def test_a_later_archive_cannot_bring_the_old_shell_back(self):
        image = self.rewrite(cpio(*BASE) + cpio(entry("/bin/sh", PROGRAM, elf(b"other shell"))))
        self.assertEqual((image.count(SHELL), image.count(b"other shell")), (2, 0))

    def test_owners_modes_devices_and_odd_names_are_kept(self):
        image = cpio(
            *BASE,
            entry("dev/console", 0o20600, device=(5, 1), owner=(0, 5)),
            entry("bin/su", 0o104711, b"\0", owner=(1234, 5678)),
            entry(b"odd \xff name", 0o10640),
        )
        before, after = (set(pipe("cpio -tvn", data).splitlines()) for data in (image, self.rewrite(image)))
        self.assertEqual(len(after), 7)
        self.assertEqual([line.split()[-1] for line in after - before], [b"bin/sh"])

    def test_the_same_input_gives_the_same_output_and_a_private_image_stays_private(self):
        self.old.touch(0o600)
        image = pipe("gzip", cpio(*BASE))
        self.assertEqual(self.rewrite(image), self.rewrite(image))
        self.assertEqual(stat.S_IMODE(self.new.stat().st_mode), 0o600)

    def test_every_script_that_does_not_parse_is_named(self):
        bad = b"\narray=(a b)\n"
        scripts = [
            entry("sbin/a", PROGRAM, b"#! /bin/sh -e" + bad),
            entry("sbin/b", PROGRAM, b"#!/usr/bin/env sh" + bad),
            entry("sbin/c", PROGRAM, b"#!/bin/busybox ash" + bad),
            entry("sbin/no-first-line", PROGRAM, bad),
            entry("scripts/functions", FILE, bad),
            entry("lib/library.sh", FILE, bad),
            entry("lib/sourced", FILE, bad),
        ]
        others = [
            entry("sbin/good", PROGRAM, b"#!/bin/sh\nif true; then . /lib/sourced; fi\n"),
            entry("sbin/for-bash", PROGRAM, b"#!/bin/bash" + bad),
            entry("etc/notes", FILE, bad),
        ]
        image = cpio(*BASE, *scripts, *others)
        message = self.refusal(image)
        for name, *_ in scripts:
            self.assertRegex(message, f"/{name}: .*2")
        self.assertIn("cannot parse 7 of its 9 scripts", message)
        self.assertEqual(self.run_tool(image, "--force").returncode, 0)
        self.assert_replaced(self.new.read_bytes())

    def test_scripts_are_not_run(self):
        self.rewrite(cpio(*BASE, entry("a.sh", FILE, f": >{self.folder}/ran".encode())))
        self.assertFalse((self.folder / "ran").exists())

    def test_no_file_is_overwritten(self):
        self.new.symlink_to(self.old)
        self.assertIn("exists already", self.run_tool(cpio(*BASE)).stderr)

    def test_what_is_no_image_is_refused(self):
        self.assertIn("it is empty", self.refusal(b""))
        self.assertIn("not an initramfs", self.refusal(b"hello\n"))
        self.assertIn("gzip: this is not an initramfs", self.refusal(pipe("gzip", b"hello\n")))
        self.assertIn("U-Boot", self.refusal(b"\x27\x05\x19\x56" + bytes(60)))
        self.assertIn("at byte", self.refusal(cpio(*BASE) + b"junk"))
        self.assertIn("no /bin/sh", self.refusal(MICROCODE))
        self.assertIn("no /bin/sh", self.refusal(cpio(entry("bin", LINK, b"bin"))))
        self.assertIn("checksum", self.refusal(cpio(*BASE, magic=b"070702").replace(b"echo", b"ECHO")))

    def test_an_image_cut_short_is_refused(self):
        for compressor in ("cat", *COMPRESSORS):
            with self.subTest(compressor):
                self.assertIn("cut short", self.refusal(pipe(compressor, cpio(*BASE))[:-40]))

    def test_a_shell_that_could_not_start_is_refused(self):
        self.shell.write_bytes(elf(b"", dynamic=True))
        self.assertRegex(self.refusal(cpio(*BASE)), "not a static program.*dev shell.*--shell")
        self.shell.write_bytes(b"\x7fELF\1\2" + struct.pack(">12xH8xI10xHH6xI28x", 8, 52, 32, 1, 1) + MARKS)
        self.assertIn("this simi for big-endian mips32", self.refusal(cpio(*BASE)))
        self.shell.write_bytes(elf(MARKS, machine=183))
        self.assertIn("it is for x86_64 and this simi for aarch64", self.refusal(cpio(*BASE)))

    def test_a_shell_that_is_cut_short_or_is_no_simi_is_refused(self):
        self.shell.write_bytes(elf(b"BusyBox v1"))
        self.assertIn("is not simi", self.refusal(cpio(*BASE)))
        for order, wide in ("<", True), ("<", False), (">", False):
            image = cpio(BASE[0], entry("bin/sh", PROGRAM, position_independent(order, wide, b"other")))
            whole = position_independent(order, wide, MARKS)
            for size in (30, 100, len(whole) - 1):
                self.shell.write_bytes(whole[:size])
                self.assertIn("cut short", self.refusal(image))
            self.shell.write_bytes(position_independent(order, wide, MARKS, tag=1))
            self.assertIn("not a static program", self.refusal(image))
            self.shell.write_bytes(whole)
            self.assertIn(whole, self.rewrite(image))
            self.new.unlink()

    def test_xz_keeps_its_filter_check_and_dictionary(self):
        def settings(image):
            self.old.write_bytes(image)
            listing = subprocess.check_output(["xz", "--robot", "-lvv", self.old], text=True)
            block = next(line for line in listing.splitlines() if line.startswith("block")).split("\t")
            return block[9], block[-1]

        for options in ("--check=crc32 --x86 --lzma2=dict=1MiB", "--check=none --arm --lzma2=dict=64KiB"):
            image = pipe(f"xz {options}", cpio(*BASE))
            new = self.rewrite(image)
            self.assertEqual(settings(new), settings(image))
            self.assert_replaced(pipe("xz -d", new))
        image = pipe("lzma -1", cpio(*BASE))
        self.assertEqual(self.rewrite(image)[:5], image[:5])

    def test_applets_that_link_to_sh_are_not_broken(self):
        self.assertIn("/bin/ls is a link to /bin/sh", self.refusal(cpio(*BASE, entry("bin/ls", LINK, b"sh"))))

    def test_a_busybox_that_prefers_its_applets_is_warned_of(self):
        result = self.run_tool(cpio(*BASE, entry("bin/busybox", PROGRAM, elf(STANDALONE))))
        self.assertEqual(result.returncode, 0)
        self.assertIn("prefers its applets", result.stderr)

    def test_an_archive_needs_no_trailer(self):
        bare = cpio(*BASE)[:-124]
        overlay = pipe("gzip", cpio(entry("etc/extra", FILE, b"x")))
        for image in (bare, bare + bytes(512), bare + overlay, pipe("gzip", bare + bytes(512))):
            new = self.rewrite(image)
            self.assertIn(SHELL, pipe("gzip -d", new) if new.startswith(b"\x1f") else new)

    def test_a_padded_boot_configuration_is_kept(self):
        bootconfig = b"a=b\0" + struct.pack("<II", 4, sum(b"a=b")) + b"#BOOTCONFIG\n"
        for padding in range(1, 4):
            tail = bootconfig + bytes(padding)
            self.assertTrue(self.rewrite(pipe("gzip", cpio(*BASE)) + tail).endswith(tail))

    def test_missing_applet_links_are_added(self):
        init = entry("init", PROGRAM, b"#!/bin/sh\n# reboot\nuname; $run mount\n")
        own = entry("sbin/mount", PROGRAM, elf(b"mount"))
        every = {"ash", "cat", "reboot", "uname"}
        for program, options, added in (
            (STANDALONE, [], every),
            (
                APPLETS,
                [],
                every,
            ),  # It does not say what it is, but the image works only if it needs no links.
            (STANDALONE, ["--no-links"], set()),
            (NEEDS_LINKS, [], set()),
        ):
            busybox = entry("bin/busybox", PROGRAM, elf(program))
            self.new.unlink(missing_ok=True)
            result = self.run_tool(
                cpio(BASE[0], busybox, BASE[2], init, entry("sbin", DIRECTORY), own), *options
            )
            self.assertEqual(set(re.findall(r"added the link /bin/(\w+) -> busybox", result.stdout)), added)
            self.assertEqual("they will get /sbin/mount" in result.stderr, program != NEEDS_LINKS)
            links = [
                path for path in (self.unpack(self.new.read_bytes()) / "bin").iterdir() if path.is_symlink()
            ]
            self.assertEqual(
                {path.name: os.readlink(path) for path in links}, dict.fromkeys(added, "busybox")
            )

    def test_applets_are_found_with_the_path_that_a_script_sets_or_the_image_is_refused(self):
        files = [BASE[0], entry("bin/busybox", PROGRAM, elf(APPLETS)), BASE[2], entry("opt", DIRECTORY)]
        init = b"#!/bin/sh\nexport PATH=%s\nuname\n"
        self.assertIn(
            "no longer find busybox's uname",
            self.refusal(cpio(*files, entry("init", PROGRAM, init % b"/none"))),
        )
        only_as_shell = cpio(
            BASE[0], entry("bin/sh", PROGRAM, elf(APPLETS)), entry("init", PROGRAM, init % b"/bin")
        )
        self.assertIn("only there as the shell", self.refusal(only_as_shell))
        self.run_tool(cpio(*files, entry("init", PROGRAM, init % b"/opt")))
        self.assertEqual(os.readlink(self.unpack(self.new.read_bytes()) / "opt/uname"), "../bin/busybox")

    def test_it_says_what_each_script_will_run_in(self):
        files = [
            *(BASE[0], entry("bin/busybox", PROGRAM, elf(NEEDS_LINKS)), BASE[2]),
            *(entry("bin/ash", LINK, b"busybox"), entry("bin/env", LINK, b"busybox")),
            entry("init", PROGRAM, b"#!/bin/ash\n"),
            entry("a", PROGRAM, b"#!/bin/busybox sh\n"),
            entry("b", PROGRAM, b"#!/bin/env sh\n"),
            entry("c", PROGRAM, b"#!/bin/bash\n"),
        ]
        result = self.run_tool(cpio(*files))
        self.assertIn(
            "warning: /init will not run in simi: it runs in busybox's ash; use --also-ash", result.stderr
        )
        self.assertEqual(
            result.stdout.splitlines()[:4],
            [
                "/a will run in busybox's ash",
                "/b will run in simi",
                "/c will run in /bin/bash, which the image lacks",
                "/init will run in busybox's ash",
            ],
        )
        self.new.unlink()
        result = self.run_tool(cpio(*files), "--also-ash")
        self.assertEqual(result.stderr, "")
        self.assertIn("/init will run in simi\n", result.stdout)
        self.assertEqual((self.unpack(self.new.read_bytes()) / "bin/ash").read_bytes(), SHELL)

    def test_a_root_folder_is_copied_and_nothing_outside_it_is_touched(self):
        outside = self.folder / "outside"
        outside.mkdir()
        (outside / "sh").write_text("alive")
        programs = self.old / outside.relative_to("/")
        programs.mkdir(parents=True)
        (self.old / "bin").symlink_to(outside)
        (programs / "busybox").write_bytes(elf(APPLETS))
        (programs / "busybox").chmod(0o755)
        os.link(programs / "busybox", programs / "sh")
        command = [TOOL, "--shell", self.shell, self.old]
        subprocess.run([*command, self.new], check=True, capture_output=True)
        copy = self.new / outside.relative_to("/")
        self.assertEqual([(copy / name).read_bytes() for name in ("sh", "uname")], [SHELL, elf(APPLETS)])
        self.assertEqual(sorted(os.listdir(programs)), ["busybox", "sh"])
        self.assertEqual((programs / "sh").read_bytes(), elf(APPLETS))
        self.assertEqual((os.listdir(outside), (outside / "sh").read_text()), (["sh"], "alive"))
        self.assertIn(
            b"lies inside", subprocess.run([*command, self.old / "new"], capture_output=True).stderr
        )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
