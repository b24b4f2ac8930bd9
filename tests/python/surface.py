"""The package's public names and parameters, a fact to a line. Run, it writes released.txt."""

import inspect
import re
from pathlib import Path

import whorl

RELEASED = Path(__file__).with_name("released.txt")


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind == each.VAR_KEYWORD:
            shared = getattr(whorl, re.search(r"\w+Options", str(each.annotation))[0])
            yield from (f"{name} keyword {keyword}" for keyword in shared.__annotations__)
        elif each.name != "self" and not each.name.startswith("_"):
            where = "keyword" if each.kind == each.KEYWORD_ONLY else f"argument {place}"
            yield f"{name} {where} {each.name}"


def members(name, kind):
    builtins = [OSError, *(each for each in (dict, list, tuple) if issubclass(kind, each))]
    inherited = {name for each in builtins for name in dir(each)}
    for member in {*dir(kind), *getattr(kind, "__dataclass_fields__", ())} - inherited:
        if not member.startswith("_"):
            yield from describe(f"{name}.{member}", getattr(kind, member, None))
    if inspect.isfunction(kind.__init__):
        yield from parameters(name, kind.__init__)


def describe(name, thing):
    yield name
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        yield from parameters(name, thing)
    elif issubclass(type(thing), type):
        yield from members(name, thing)


def facts():
    return sorted({fact for name in whorl.__all__ for fact in describe(name, getattr(whorl, name))})


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{fact}\n" for fact in facts()))
