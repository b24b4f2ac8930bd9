"""The server's description, and answers checked against it."""

import json
import re

from conftest import ROOT
from jsonschema import Draft202012Validator
from serving import Server

DESCRIPTION = json.loads((ROOT / "apps/server/openapi.json").read_text())
OPERATIONS = {
    (method.upper(), path[1:]): operation
    for path, methods in DESCRIPTION["paths"].items()
    for method, operation in methods.items()
}


def resolved(part):
    if "$ref" not in part:
        return part
    _, _, kind, name = part["$ref"].split("/")
    return DESCRIPTION["components"][kind][name]


def operation_of(method, path):
    for (known, pattern), operation in OPERATIONS.items():
        if known == method and re.fullmatch(re.sub(r"{\w+}", r"\\d+", pattern), path.split("?")[0]):
            return operation
    return None


class CheckedServer(Server):
    """Every answer of a described route must fit its description."""

    def send(self, method, path, *more, **options):
        answer = super().send(method, path, *more, **options)
        if operation := operation_of(method, path):
            responses = operation["responses"]
            described = resolved(responses.get(str(answer.status)) or responses["default"])
            kind = answer.headers.get_content_type()
            schema = described["content"][kind]["schema"]
            if kind == "application/json":
                whole = schema | {"components": DESCRIPTION["components"]}
                Draft202012Validator(whole).validate(answer.json)
        return answer


def checked(server):
    return CheckedServer(**vars(server))
