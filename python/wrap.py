"""Usage: wrap.py COMPILER INCLUDE_FOLDER OUTPUT

Writes the C source of whorl._native. Its declarations come from the public headers themselves, so
they cannot fall behind, and the compiler checks every struct's layout against them.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cffi

PROLOGUE = """
#include <omp.h>

#include "whorl/whorl.h"

static void dismiss_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}
"""
PROLOGUE_DECLARATIONS = "void dismiss_threads(void);"

KNOWN_TO_CFFI = ["stdbool.h", "stddef.h", "stdint.h"]
DIRECTIVE = re.compile(r"^#(?!define WHORL_\w+ \d+$).*", re.MULTILINE)  # but for whole numbers
RATE = re.compile(r"^#define (WHORL_DEFAULT_(?:RUN_)?F\w+) .*", re.MULTILINE)
INLINE_FUNCTION = re.compile(r"^static inline .*?^}", re.MULTILINE | re.DOTALL)


def declarations(compiler: str, include: Path) -> str:
    """The public API, in as much of C as cffi reads."""
    with tempfile.TemporaryDirectory() as empty_headers:
        for name in KNOWN_TO_CFFI:
            Path(empty_headers, name).touch()
        command = [compiler, "-E", "-P", "-dD", "-D__attribute__(x)=", f"-I{empty_headers}"]
        command += [f"-I{include}", str(include / "whorl/whorl.h")]
        text = subprocess.check_output(command, text=True)
    text = RATE.sub(r"static const double \1;", text)
    return INLINE_FUNCTION.sub("", DIRECTIVE.sub("", text))


def main(compiler: str, include: str, output: str) -> None:
    builder = cffi.FFI()
    builder.cdef(declarations(compiler, Path(include)) + PROLOGUE_DECLARATIONS)
    builder.set_source("whorl._native", PROLOGUE, compiler_verbose=False)
    Path(output).unlink(missing_ok=True)  # or cffi would leave an equal file looking out of date
    builder.emit_c_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
