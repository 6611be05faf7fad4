"""The seven compressors that the kernel knows, with the settings that it can decode.

Another part of the image may follow a compressed stream, so each decoder also says where the stream ends.
"""

import bz2
import gzip
import io
import lzma
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from refusal import LARGEST_IMAGE, Refusal, TooLarge

CHUNK = 1 << 20
LZ4_MAGIC = b"\x02\x21\x4c\x18"
LZ4_LARGEST_BLOCK = 8_421_520  # 8 MiB that did not compress.


@dataclass(frozen=True)
class Compressor:
    name: str
    magic: bytes
    decode: Callable[[memoryview, int], tuple[bytes, int]]  # Takes the room that is left of LARGEST_IMAGE.
    encode: Callable[[bytes], bytes]


def collect(chunks: Iterator[bytes], room: int = LARGEST_IMAGE) -> bytes:
    plain = io.BytesIO()
    for chunk in chunks:
        if plain.tell() + len(chunk) > room:
            raise TooLarge
        plain.write(chunk)
    return plain.getvalue()


def decode_with(new_decoder: Callable[[], Any], data: memoryview, room: int) -> tuple[bytes, int]:
    decoder, fed = new_decoder(), 0

    def chunks() -> Iterator[bytes]:
        nonlocal fed
        while not decoder.eof:
            # zlib hands back the input that it has not used; the others keep it.
            piece = getattr(decoder, "unconsumed_tail", b"")
            if not piece and getattr(decoder, "needs_input", True):
                piece = data[fed : fed + CHUNK]
                fed += len(piece)
            chunk = decoder.decompress(piece, CHUNK)
            if not piece and not chunk and fed == len(data) and not decoder.eof:
                raise Refusal("the compressed data is cut short")
            yield chunk

    try:
        return collect(chunks(), room), fed - len(decoder.unused_data)
    except (zlib.error, lzma.LZMAError, OSError) as error:
        raise Refusal(f"the compressed data is damaged ({error})") from error


def pipe_through(command: str, data: bytes | memoryview, room: int = LARGEST_IMAGE) -> bytes:
    words = command.split()
    with tempfile.TemporaryFile() as source:
        source.write(data)
        source.seek(0)
        try:
            program = subprocess.Popen(words, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        except FileNotFoundError as error:
            raise Refusal(f"this needs the {words[0]} program, which is not installed") from error
    with program:
        assert program.stdout and program.stderr
        output = collect(iter(partial(program.stdout.read, CHUNK), b""), room)
        complaint = program.stderr.read().decode(errors="replace").strip()
    if program.returncode != 0:
        raise Refusal(f"{words[0]} failed: {complaint}")
    return output


def decode_through(
    command: str, find_end: Callable[[memoryview], int], data: memoryview, room: int
) -> tuple[bytes, int]:
    end = find_end(data)
    if end > len(data):
        raise Refusal("the compressed data is cut short")
    return pipe_through(command, data[:end], room), end


def zstd_end(data: memoryview) -> int:
    """Walks the frame header and the block headers (RFC 8878, 3.1.1)."""
    descriptor = int.from_bytes(data[4:5], "little")
    single_segment = descriptor >> 5 & 1
    offset = 6 - single_segment + (0, 1, 2, 4)[descriptor & 3] + (single_segment, 2, 4, 8)[descriptor >> 6]
    last = 0
    while not last and offset <= len(data):
        header = int.from_bytes(data[offset : offset + 3], "little")
        last, is_run = header & 1, header >> 1 & 3 == 1
        offset += 3 + (1 if is_run else header >> 3)
    return offset + (4 if descriptor & 4 else 0)


def lz4_end(data: memoryview) -> int:
    """The legacy format has no end mark: it ends before the first word that is no block size."""
    offset = len(LZ4_MAGIC)
    while 0 < (size := int.from_bytes(data[offset : offset + 4], "little")) <= LZ4_LARGEST_BLOCK:
        offset += 4 + size
    return offset


def lzop_end(data: memoryview) -> int:
    """Each block has two sizes and, as the kernel requires, one checksum. A size of zero ends the stream."""
    name_length = int.from_bytes(data[33:34], "big")
    offset = 34 + name_length + 4
    while int.from_bytes(data[offset : offset + 4], "big"):
        offset += 12 + int.from_bytes(data[offset + 4 : offset + 8], "big")
    return offset + 4


def built_in(
    name: str, magic: bytes, decoder: Callable[[], Any], encode: Callable[[bytes], bytes]
) -> Compressor:
    return Compressor(name, magic, partial(decode_with, decoder), encode)


def external(name: str, magic: bytes, find_end: Callable[[memoryview], int], options: str) -> Compressor:
    decode = partial(decode_through, f"{name} -dc", find_end)
    return Compressor(name, magic, decode, partial(pipe_through, f"{name} -c {options}"))


COMPRESSORS = (
    built_in("gzip", b"\x1f\x8b", partial(zlib.decompressobj, wbits=31), partial(gzip.compress, mtime=0)),
    built_in("bzip2", b"BZh", bz2.BZ2Decompressor, bz2.compress),
    built_in("xz", b"\xfd7zXZ\0", lzma.LZMADecompressor, partial(lzma.compress, check=lzma.CHECK_CRC32)),
    built_in("lzma", b"\x5d\0", lzma.LZMADecompressor, partial(lzma.compress, format=lzma.FORMAT_ALONE)),
    external("zstd", b"\x28\xb5\x2f\xfd", zstd_end, "-9"),
    external("lz4", LZ4_MAGIC, lz4_end, "-9 -l"),
    external("lzop", b"\x89LZO\0\r\n\x1a\n", lzop_end, "-9"),
)
