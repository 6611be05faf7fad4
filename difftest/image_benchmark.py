"""Usage: image_benchmark.py SIMI_DIFFTEST

Measures `run --root` on an image of 500 MB and 50,000 files, with a hundred scripts that each change it.
"""

import io
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

FILES, FILE_SIZE, SCRIPTS = 50_000, 10_000, 100


def write_image(path: Path) -> None:
    busybox = shutil.which("busybox")
    if not busybox:
        sys.exit("this needs a static busybox")
    noise = random.Random(1)
    with tarfile.open(path, "w") as archive:

        def add(name: str, data: bytes) -> None:
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755
            archive.addfile(member, io.BytesIO(data))

        for name in ("bin/busybox", "bin/sh"):
            add(name, Path(busybox).read_bytes())
        for number in range(FILES):
            add(f"data/{number // 100}/{number}", noise.randbytes(FILE_SIZE))
        for number in range(SCRIPTS):
            add(f"scripts/{number}", f"#!/bin/sh\nwc -c </data/0/{number}\nrm -r /data/{number}\n".encode())


def main(difftest: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image.tar")
        write_image(image)
        start = time.monotonic()
        command = [difftest, "run", "--verbose", "--root", str(image), "/scripts"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as lab:
            assert lab.stdout
            passes = [time.monotonic() for line in lab.stdout if line.startswith("PASS /")]
        end = time.monotonic()
    if lab.returncode != 0 or len(passes) != SCRIPTS:
        sys.exit(f"only {len(passes)} of {SCRIPTS} scripts passed")
    print(f"until the first verdict: {passes[0] - start:.1f} s")
    print(f"each further script, under both shells: {(passes[-1] - passes[0]) / (SCRIPTS - 1) * 1000:.0f} ms")
    print(f"removing the unpacked copy: {end - passes[-1]:.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
