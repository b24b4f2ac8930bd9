"""Verification from the queue, and what a blind one withholds."""

import io
import json
import re
import zipfile

import pytest
from examining import Examiner
from lift_card import ANN, BOB, A, markup
from openapi import OPERATIONS, resolved
from PIL import Image
from transactions import efs, pictured, transaction

pytest_plugins = ["office_fixtures"]
pytestmark = pytest.mark.sanitized


def every_request(lab):
    """Each described route, with its fields aimed at case 1, mark 1 and print 1."""
    values = {
        "file": lab.card,
        "markup": markup(A),
        "probe": lab.sha256,
        "case": "2031-114",
        "exhibit": "Lift 1",
        "name": "M1",
        "marks": "[1, 2]",
        "conclusion": "exclusion",
        "against_print": ANN,
        "print": ANN,
        "id": "ann",
        "to": "png",
        "fast": True,
    }
    for (method, path), operation in OPERATIONS.items():
        taken = {resolved(each)["name"] for each in operation.get("parameters", [])}
        taken -= set(re.findall(r"{(\w+)}", path))
        for body in operation.get("requestBody", {}).get("content", {}).values():
            taken |= set(resolved(body["schema"])["properties"])
        fields = {name: value for name, value in values.items() if name in taken}
        if path == "cases":
            fields = {"owner": "Ana"} if method == "GET" else fields
        yield method, re.sub(r"{\w+}", "1", path), fields


def told(office, token, spared):
    """What each route answers; an archive is unpacked."""
    answers = {}
    for method, path, fields in every_request(office.lab):
        if (method, path) in spared or path == "openapi.json":
            continue
        if method == "GET":
            fields = {name: json.dumps(value).strip('"') for name, value in fields.items()}
        send = office.server.get if method == "GET" else office.server.post
        answer = send(path, token=token, status=None, **fields)
        assert answer.status < 500, path
        kind, body = answer.headers.get_content_type(), answer.body
        if kind == "application/zip":
            body = zipfile.ZipFile(io.BytesIO(body)).read("case.json")
        if not kind.startswith("image/") and kind != "application/octet-stream":
            answers[method, path] = body.decode()
    return answers


def leaks(answers):
    """The routes that give a name, a conclusion, a note, the first examiner's markup or a score."""
    secrets = r"\bAna\b|-Secret|identification|left_loop|levels:3|\"late\":true|\"score\"|Score"
    return {route for route, text in answers.items() if re.search(secrets, text)}


def test_no_route_gives_a_blind_verifier_what_is_withheld(office, whorl, concluded):
    """The verifier has the token that can do most. The same walk shows Ana all her secrets."""
    token = whorl("token", "Root", "--role", "admin", "--tokens", office.lab.staff).out.strip()
    root = Examiner(office.server, token)
    ending = {("POST", path) for path in ["reviews/1/release", "marks/1/conclusion", "remove"]}
    scoring = {("POST", path) for path in ["search", "verify", "report", "intake"]}

    [waiting] = root.get("reviews")["reviews"]
    assert (waiting["mark"], waiting["case"]) == (None, None)
    before = told(office, token, ending | {("POST", "reviews/1/take")})
    assert leaks(before) <= scoring  # of a file that they sent themselves
    assert "withheld" in before["POST", "report"]

    taken = root.post("reviews/1/take")
    assert (taken["blind"], taken["case"], taken["reviews"][0]["print"]) == (True, None, None)
    assert leaks(told(office, token, ending)) == set()
    assert root.analyse(1, value="exclusion", pattern="arch")["reviews"][0]["print"] == ANN
    held = told(office, token, ending)
    assert leaks(held) == set()
    assert all("withheld" in held[route] for route in scoring)
    elsewhere = {"file": concluded.card, "case": "mine", "exhibit": "copy", "fast": True}
    office.server.post("latents", token=token, status=409, **elsewhere)
    assert (
        Image.open(io.BytesIO(root.page("images/1/view"))).size == Image.open(concluded.card).size
    )
    assert "another print" in root.refused("marks/1/conclusion", print=BOB, conclusion="exclusion")

    changing = {(method, path) for method, path, _ in every_request(office.lab) if method == "POST"}
    shown = leaks(told(office, office.ana.token, changing - scoring - {("POST", "marks/lookup")}))
    assert {path for _, path in shown} >= {
        *["cases", "cases/1", "cases/1/report", "cases/1/export", "images/1", "marks", "marks/1"],
        *["decisions", "marks/lookup", "latents", "latents/1", "search", "verify", "report"],
    }
    assert root.conclude(1, ANN, "exclusion")["standing"] == "disputed"
    assert root.get("marks/1")["decisions"][0]["examiner"] == "Ana"


def test_the_preview_of_a_removal_leaves_out_a_withheld_case(office, whorl, concluded):
    token = whorl("token", "Root", "--role", "admin", "--tokens", office.lab.staff).out.strip()

    def touched():
        found = Examiner(office.server, token).get("remove", id="ann")
        return [bool(found[key]) for key in ("marks", "conclusions", "notes", "hits", "reports")]

    office.ana.post("cases/1/reports")
    assert not any(touched())
    office.ben.review("identification", concluded.pairs[:4])
    assert all(touched())


def test_a_review_is_for_one_examiner_who_has_not_worked_on_the_case(office, concluded):
    ana, ben, cy = office.ana, office.ben, office.cy
    assert ana.get("reviews")["reviews"] == []
    assert "not worked on" in ana.refused("reviews/1/take")
    assert "cannot be closed" in ana.refused("cases/1", state="closed")
    ben.post("reviews/1/take")
    assert "has taken" in cy.refused("reviews/1/take")
    assert "only its holder" in cy.refused("reviews/1/release")
    ana.post("cases/1", owner="Ben")
    assert ben.get("reviews")["reviews"] == []
    assert cy.review("identification", concluded.pairs[:4]) == {
        "decision": 1,
        "role": "verifier",
        "standing": "verified",
    }
    assert [row["state"] for row in office.rows("case show", "2031-114")][0] == "identified"
    assert [(row["id"], row["standing"]) for row in office.rows("latent list")] == [
        ("ann", "verified")
    ]

    ana.analyse(2)
    ana.conclude(2, ANN, "exclusion", blind=False)
    [waiting] = ben.get("reviews")["reviews"]
    assert (waiting["case"], waiting["mark"]) == ("2031-114", 2)
    ben.review("exclusion")
    assert not ben.get("marks/2")["decisions"][0]["verifications"][0]["blind"]


@pytest.mark.parametrize("has_image", [True, False])
def test_a_blind_verifier_gets_the_evidence_without_the_rest_of_its_file(
    fresh, tmp_path, has_image
):
    pixels = Image.open(fresh.lab.sources[A])
    marked = ";".join(f"{500 + 90 * n}|{400 + 25 * n * n}|{40 * n}|E" for n in range(7))
    records = [efs({331: marked, 351: "Comment-Secret"}), *has_image * [pictured(13, pixels)]]
    (file := tmp_path / "mark.lffs").write_bytes(transaction(*records))
    ana, ben = fresh.ana, fresh.ben
    ana.open_case("7", file, [])
    ana.post("images/1/marks")
    ana.analyse(1, no_search=True)
    ana.conclude(1, BOB, "inconclusive")
    assert ana.page("images/1/file") == file.read_bytes()
    assert len(ana.get("images/1/proposals")["marks"][0]["analysis"]["features"]) == 7

    ben.post("reviews/1/take")
    copy = ben.page("images/1/file")
    proposed = [each["analysis"] for each in ben.get("images/1/proposals", fast="true")["marks"]]
    assert b"Secret" not in copy
    if has_image:
        shown = Image.open(io.BytesIO(copy))
        assert (shown.format, shown.tobytes()) == ("PNG", pixels.tobytes())
        assert round(shown.info["dpi"][0]) == 500
        assert proposed == [None]
    else:
        assert len(proposed[0]["features"]) == 7
