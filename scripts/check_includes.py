"""Lists the #include lines that break the layout in docs/internals/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ISO_C = re.compile(
    r"(assert|complex|ctype|errno|fenv|float|inttypes|limits|math|setjmp|string|time|uchar|wchar"
    r"|std(align|arg|atomic|bool|def|int|io|lib|noreturn))\.h"
)
LIBRARIES = re.compile(
    r"(expat|jansson|jerror|jpeglib|kiss_fft(r|nd)?|libsvm/svm|omp|openjpeg|openssl/\w+|png|sqlite3"
    r"|tiff|tiffio|utf8proc|xxhash|zip|zlib|immintrin|arm_neon|CL/\w+|cuda_\w+|math_constants"
    r"|gif_lib|webp/\w+|microhttpd|mpi)\.h"
)
CPP_LIBRARY = re.compile(r"[a-z_]+")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
SUFFIXES = {".c", ".h", ".cu", ".cuh"}
# What stands in for the system, in the programs as in the library.
PORTING_LAYER = re.compile(r"os/[\w/]+\.h|base/chars\.h")
CALLERS = ["include", "apps", "python", "examples"]


def folder_order(root: Path, parent: str) -> list[str]:
    """The folders of src/ or apps/, as the first column of the table of folders lists them."""
    page = (root / "docs/internals/architecture.md").read_text()
    first_column = " ".join(re.findall(r"^\|([^|]*)\|", page, re.MULTILINE))
    return re.findall(rf"`{parent}/([\w/]+)/`", first_column)


def includes(folder: Path) -> Iterator[tuple[Path, int, bool, str]]:
    """The file, the line, whether the name is in angle brackets, and the name."""
    for path in sorted(folder.rglob("*")):
        if path.suffix in SUFFIXES:
            for number, line in enumerate(path.read_text().splitlines(), 1):
                if found := INCLUDE.match(line):
                    yield path, number, found[1] == "<", found[2]


def system_fault(name: str) -> str | None:
    portable = any(kind.fullmatch(name) for kind in (ISO_C, LIBRARIES, CPP_LIBRARY))
    return None if portable else "only src/os/ may use the system"


def library_fault(order: list[str], folder: str, angled: bool, name: str) -> str | None:
    if folder not in order:
        return f"src/{folder}/ is not in the table of docs/internals/architecture.md"
    if angled:
        return None if folder == "os" else system_fault(name)
    target = name.split("/")[0]
    if ".." in name or target not in ["whorl", *order]:
        return "name it from src/ or include/"
    if target != "whorl" and order.index(target) > order.index(folder):
        return f"src/{folder}/ comes before src/{target}/"
    return None


def app_fault(order: list[str], includer: str, name: str) -> str | None:
    """Both paths start in apps/, and belong to the innermost folder of the table."""
    folder, target = (
        max((each for each in order if path.startswith(f"{each}/")), key=len, default=None)
        for path in (includer, name)
    )
    if not folder:
        return "its folder is not in the table of docs/internals/architecture.md"
    if ".." in name or not (target or name.startswith("whorl/")):
        return "name it from apps/ or include/"
    if target == "server" and folder != "server":
        return "only apps/server/ includes the server"
    if target and order.index(target) > order.index(folder):
        return f"apps/{folder}/ comes before apps/{target}/"
    return None


def is_internal(root: Path, includer: Path, name: str) -> bool:
    source = root / "src"
    meanings = ((start / name).resolve() for start in (includer.parent, source, root))
    return any(path.is_file() and path.is_relative_to(source) for path in meanings)


def faults(root: Path) -> Iterator[str]:
    order, apps = folder_order(root, "src"), folder_order(root, "apps")
    for path, line, angled, name in includes(root / "src"):
        if fault := library_fault(order, path.relative_to(root).parts[1], angled, name):
            yield f"{path.relative_to(root)}:{line}: {name}: {fault}"
    for caller in CALLERS:
        for path, line, angled, name in includes(root / caller):
            if caller == "apps" and PORTING_LAYER.fullmatch(name):
                continue
            fault = "use the public API alone" if is_internal(root, path, name) else None
            if caller == "apps" and not fault:
                includer = path.relative_to(root / caller).as_posix()
                fault = system_fault(name) if angled else app_fault(apps, includer, name)
            if fault:
                yield f"{path.relative_to(root)}:{line}: {name}: {fault}"


if __name__ == "__main__":
    tree = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]
    sys.exit("\n".join(faults(tree.resolve())) or None)
