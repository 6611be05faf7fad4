"""Usage: image_benchmark.py SIMI_DIFFTEST

Measures `run --root` on an image of 500 MB and 50,000 files: once with one script, and once with a hundred.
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


def seconds_for(difftest: str, image: Path, path: str) -> float:
    start = time.monotonic()
    subprocess.run([difftest, "run", "--root", image, path], check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def main(difftest: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image.tar")
        write_image(image)
        one, many = (seconds_for(difftest, image, path) for path in ("/scripts/0", "/scripts"))
    print(f"one script: {one:.1f} s\n{SCRIPTS} scripts: {many:.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
