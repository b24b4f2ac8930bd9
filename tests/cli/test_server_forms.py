"""Every spelling of a form gives the answer that a browser's gives."""

import base64
import hashlib
import quopri
import random

import pytest
from serving import serving

pytestmark = pytest.mark.sanitized
TYPE = "multipart/form-data; boundary=X"
NAME = "Zoë.xyt"
MINUTIAE = b"".join(b"%d %d %d 80\r\n" % (9 * i, i * i % 200, 11 * i) for i in range(30))
FILE = 'Content-Disposition: form-data; name="file"; filename="Zoë.xyt"'
TOP = b'--X\r\nContent-Disposition: form-data; name="top"\r\n\r\n2\r\n'


@pytest.fixture(scope="module")
def server(whorl, tmp_path_factory):
    gallery = tmp_path_factory.mktemp("forms") / "g.whorl"
    whorl("synth", "gallery", gallery, "--count", 3)
    with serving(whorl, gallery) as running:
        yield running


def part(head=FILE, content=MINUTIAE):
    return b"--X\r\n" + head.encode() + b"\r\n\r\n" + content + b"\r\n"


def form(*parts):
    return b"".join(parts or [part()]) + TOP + b"--X--\r\n"


def named(parameters):
    return form(part("Content-Disposition: form-data" + parameters))


def encoded(encoding, content):
    return form(part(f"{FILE}\r\nContent-Transfer-Encoding: {encoding}", content))


def with_boundary(boundary):
    return form().replace(b"--X", b"--" + boundary.encode())


def post(server, route, body, kind=TYPE, status=200):
    return server.send("POST", route, body, {"Content-Type": kind}, status=status)


def assert_read(answer):
    assert answer.json["probe"]["name"] == NAME
    assert answer.json["probe"]["sha256"] == hashlib.sha256(MINUTIAE).hexdigest()
    assert len(answer.json["candidates"]) == 2


NESTED = form(
    part(
        'Content-Disposition: form-data; name="file"\r\nContent-Type: multipart/mixed; boundary=Y',
        part(f'Content-Disposition: file; filename="{NAME}"').replace(b"--X", b"--Y") + b"--Y--",
    )
)
UNCHOSEN = part('Content-Disposition: form-data; name="markup_file"; filename=""', b"")
BODIES = {
    "browser": form(),
    "dotnet": named(
        "; name=file; filename=\"=?utf-8?B?Wm/Dqy54eXQ=?=\"; filename*=utf-8''Zo%C3%AB.xyt"
    ),
    "encoded word alone": named('; name=file; filename="=?utf-8?B?Wm/Dqy54eXQ=?="'),
    "no spaces": named(f';name="file";filename="{NAME}"'),
    "spaces": named(f' ;\tname = file ; filename = "{NAME}" ;'),
    "file name first": named(f'; filename="{NAME}"; size=9; name="file"'),
    "decoys": named(f'; x="a; name=\\"top\\""; myname=top; name=file; filename="{NAME}"'),
    "comments": named(f' (a; b); name=file (the (first) one); filename=(c) "{NAME}" (d)'),
    "folded": named(f';\r\n name=file;\r\n\tfilename="{NAME}"'),
    "Latin-1 name": named("; name=file; filename*=ISO-8859-1'de'Zo%EB.xyt"),
    "sections": named("; name*=''file; filename*1=\".xyt\"; filename*0*=utf-8''Zo%C3%AB"),
    "Windows path": named(f'; name=file; filename="C:\\new\\{NAME}"'),
    "capitals": form(part(f'CONTENT-DISPOSITION:Form-Data; NAME=file; FileName="{NAME}"')),
    "more headers": form(part(f"Content-Length: 9\r\nContent-Type: a/b; charset=utf-16\r\n{FILE}")),
    "preamble and epilogue": b"This is a form.\r\n--Xy\r\n\r\n" + form() + b"--X\r\nThe end.",
    "padded boundaries": form().replace(b"--X\r\n", b"--X \t\r\n"),
    "no last line break": form()[:-2],
    "line feeds": b"\n".join([b"--X", FILE.encode(), b"", MINUTIAE, TOP.replace(b"\r", b"")])
    + b"--X--\n",
    "field without content": form(part(), b"--X\r\nContent-Disposition: a; name=ppi\r\n\r\n"),
    "file not chosen": form(part(), UNCHOSEN),
    "binary": encoded("Binary", MINUTIAE),
    "base64": encoded("BASE64", base64.encodebytes(MINUTIAE)),
    "quoted-printable": encoded(
        "quoted-printable", b"= \r\n=30" + quopri.encodestring(MINUTIAE[1:], quotetabs=True)
    ),
    "nested": NESTED,
}


@pytest.mark.parametrize("spelling", BODIES)
def test_a_body_may_be_spelt_so(server, spelling):
    assert_read(post(server, "search", BODIES[spelling]))


@pytest.mark.parametrize(
    ("kind", "boundary"),
    [
        ('multipart/form-data; boundary="X"', "X"),
        ("multipart/form-data; boundary=X; charset=UTF-8", "X"),
        ("Multipart/Form-Data ;charset=UTF-8;Boundary=X", "X"),
        ("multipart/form-data; boundary=----=_Part/0", "----=_Part/0"),
        ('multipart/form-data; boundary="a \'(b)+_,-./:=?"', "a '(b)+_,-./:=?"),
        ("multipart/form-data; boundary=" + 70 * "-", 70 * "-"),
    ],
)
def test_a_boundary_may_be_spelt_so(server, kind, boundary):
    assert_read(post(server, "search", with_boundary(boundary), kind))


def test_any_bytes_arrive_whole_in_pieces_of_any_size(server):
    pick = random.Random(1)
    header = b"P5 64 160 255\n"
    for _ in range(20):
        scraps = [b"\r", b"\n", b"\r\n--", b"\r\n--Xy", b"-", b"\0", b" ", b"\xff"]
        image = header + b"".join(pick.choices(scraps, k=64 * 160))[: 64 * 160 - 1] + b"y"
        for head, content in [
            (FILE, image),
            (f"{FILE}\r\nContent-Transfer-Encoding: base64", base64.b64encode(image)),
        ]:
            body, size = part(head, content) + b"--X--", pick.choice([7, 100, 5000])
            pieces = (body[i : i + size] for i in range(0, len(body), size))
            answer = post(server, "inspect", pieces)
            assert answer.json["sha256"] == hashlib.sha256(image).hexdigest()


def test_text_is_read_in_the_charset_that_it_declares(server):
    field = "Content-Disposition: form-data; name=id"
    for parts in [
        part(f"{field}\r\nContent-Type: text/plain; charset=ISO-8859-2", "Łoś".encode("iso8859-2")),
        part(f'{field}\r\nContent-Type: text/plain; charset="utf-16"', "Łoś".encode("utf-16")),
        part("Content-Disposition: form-data; name=_charset_", b"windows-1250")
        + part(field, "Łoś".encode("cp1250")),
    ]:
        assert "Łoś" in post(server, "remove", parts + b"--X--", status=404).message


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (form()[:-8], "cut short"),
        (with_boundary("Y"), "lacks the boundary"),
        (named("; filename=a"), "lacks name"),
        (named("; name=file; filename=" + 5000 * "a"), "too long"),
        (encoded("x-uuencode", MINUTIAE), "x-uuencode"),
        (encoded("base64", b"MSAy-IDM"), "base64"),
        (
            form(part("Content-Disposition: a; name=ppi\r\nContent-Type: a; charset=none")),
            "as none;",
        ),
        (b"--X\r\n\r\n--X--\r\n", "a file is needed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_form_is_refused_with_its_fault(server, body, complaint):
    assert complaint in post(server, "search", body, status=400).message


def test_the_form_that_dotnet_sends_finds_the_mate(whorl, data, tmp_path):
    cases = data / "cases/defaults"
    whorl("enroll", tmp_path / "g.whorl", data / "gallery/a001_02.png")
    with serving(whorl, tmp_path / "g.whorl") as server:
        kind = 'multipart/form-data; boundary="0d1c2b3a"'
        (found,) = post(server, "search", (cases / "form.body").read_bytes(), kind).json[
            "candidates"
        ]
        assert (found["id"], found["decision"]) == ("a001_02", "hit")
