"""What programs can rely on, a fact to a line. Run with a build folder, it writes released.txt."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from outputs import outputs

ROOT = Path(__file__).resolve().parents[2]
RELEASED = Path(__file__).with_name("released.txt")
HEADERS = ["-I", ROOT / "include", "-include", "whorl/whorl.h"]


def output_of(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def functions(code):
    """Their types, without the parameters' names."""
    for result, name, parameters in re.findall(
        r"[;}] ([\w *]+?)(whorl_\w+)\(([^{;]*)\)(?=;)", code
    ):
        types = re.sub(r"(?<=[ *])\w+(?=(\[[^]]*\])?(,|$))", "", parameters)
        yield f"function {result}{name}({types})".replace(" ,", ",").replace(" )", ")")


def field_names(body):
    for declaration in body.split(";")[:-1]:
        callback = re.findall(r"\(\*(\w+)\)", declaration)
        yield from callback or re.findall(r"(\w+)(?:\[[^]]*\])?(?:,|$)", declaration)


def numbers(code):
    """Each struct's size and its fields' places, and each enum's values, as compiled here."""
    shown = []
    for name, body in re.findall(r"typedef struct (whorl_\w+) \{(.*?)\}", code):
        shown.append((f"struct {name} size", f"sizeof({name})"))
        for field in set(field_names(body)) - {"spare"}:
            shown.append((f"struct {name}.{field} offset", f"offsetof({name}, {field})"))
    for body in re.findall(r"typedef enum whorl_\w+ \{(.*?)\}", code):
        shown += [(f"constant {name}", name) for name in re.findall(r"WHORL_\w+", body)]
    lines = "".join(f'printf("{label} %ld\\n", (long){value});' for label, value in shown)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "show")
        source = f"#include <stdio.h>\nint main(void) {{ {lines} }}"
        output_of("cc", *HEADERS, "-x", "c", "-", "-o", program, text=source)
        return output_of(program).splitlines()


def flags(build):
    completion = (build / "whorl.bash").read_text()
    for command, names in re.findall(r"\[([a-z/]+)\]='(.*)'", completion):
        yield from (f"flag {command.replace('/', ' ')} {name}" for name in names.split())


def routes():
    paths = json.loads((ROOT / "apps/server/openapi.json").read_text())["paths"]
    for path, methods in paths.items():
        yield from (f"route {each.upper()} {path}" for each in methods if each != "parameters")


def facts(build):
    code = " ".join(output_of("cc", "-E", "-P", *HEADERS, "-x", "c", "-").split())
    printed = outputs(build.resolve() / "whorl")
    return sorted({*functions(code), *numbers(code), *flags(build), *printed, *routes()})


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{fact}\n" for fact in facts(Path(sys.argv[1]))))
