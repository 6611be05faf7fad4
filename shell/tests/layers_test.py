"""The rules that keep the shortcuts safe, checked on the sources and the object files."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

SHELL = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1])
LAYERS = [
    "base",
    "sys",
    "pattern",
    "regex",
    "arith",
    "syntax",
    "state",
    "expand",
    "exec",
    "builtins",
    "utilities",
    "interactive",
    "main",
]
# What the C library may be asked outside sys/: it only computes.
COMPUTES = re.compile(
    r"mem\w+|str\w+|bcmp|v?snprintf|isw\w+|wctype|setlocale|__errno_location|__\w+_chk\w*"
    r"|__popcount\w+"
    r"|__(cxa|gxx|dso|tls|[a-z]+san)_\w+|_Unwind_\w+|_GLOBAL_OFFSET_TABLE_|__llvm\w+|__libc_single_threaded"
)
# What built-ins and expansions may call in sys/: it has no effect, or undoes one that the gateway allowed.
HARMLESS = re.compile(r"simi::sys::(signal_name|parse_signal|close|InputModes::restore)\b")


def sources(*layers):
    files = [path for layer in layers for path in (SHELL / layer).glob("*") if path.suffix in (".cpp", ".h")]
    return [path for path in files if not path.stem.endswith("_test") and path.stem != "none"]


def undefined_symbols(source):
    (object_file,) = BUILD.glob(f"*.p/*{source.parent.name}_{source.name}.o")
    # nm would load the linker's plug-ins for each file, which takes twenty times as long.
    listing = subprocess.check_output(["readelf", "--syms", "--wide", "--demangle", object_file], text=True)
    return re.findall(r" UND (\S.*)", listing)


class Layers(unittest.TestCase):
    def test_a_layer_includes_only_those_before_it(self):
        for source in sources(*LAYERS):
            for included in re.findall(r'#include "shell/(\w+)/', source.read_text()):
                self.assertLessEqual(LAYERS.index(included), LAYERS.index(source.parent.name), source)

    def test_only_exec_knows_of_light_subshells(self):
        for source in sources(*(layer for layer in LAYERS if layer != "exec")):
            self.assertNotRegex(source.read_text(), r"light_subshell|take_process|exec/subshell\.h", source)

    def test_only_sys_calls_the_system(self):
        for source in sources(*(layer for layer in LAYERS if layer != "sys")):
            for symbol in undefined_symbols(source) if source.suffix == ".cpp" else ():
                if re.fullmatch(r"\w+", symbol):
                    self.assertTrue(COMPUTES.fullmatch(symbol), f"{source} calls {symbol}")

    def test_built_ins_and_expansions_have_only_the_gateway(self):
        for source in sources("expand", "builtins", "utilities"):
            self.assertNotIn("exec/shell.h", source.read_text(), source)
            for symbol in undefined_symbols(source) if source.suffix == ".cpp" else ():
                if symbol.startswith("simi::sys::"):
                    self.assertTrue(HARMLESS.match(symbol), f"{source} calls {symbol}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
