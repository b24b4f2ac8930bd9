"""Three examiners at a server."""

from contextlib import contextmanager

from examining import Examiner
from openapi import checked
from serving import serving


class Office:
    def __init__(self, whorl, lab, server):
        self.whorl, self.lab, self.server = whorl, lab, checked(server)
        self.ana, self.ben, self.cy = (
            Examiner(self.server, lab.tokens[name]) for name in ("Ana", "Ben", "Cy")
        )

    def rows(self, command, *flags, status=0):
        words = [*command.split(), self.lab.gallery, *flags, "--format", "csv"]
        return self.whorl(*words, status=status).rows

    def logged(self):
        return [row["kind"] for row in self.rows("gallery log")]


@contextmanager
def working(whorl, lab):
    with serving(whorl, lab.gallery, "--tokens", lab.staff, token=None) as server:
        yield Office(whorl, lab, server)
    whorl("gallery", "check", lab.gallery)


def copy_of(lab, folder):
    fields = {name: vars(lab)[name] for name in lab.__dataclass_fields__}
    return type(lab)(**fields).copied_to(folder)


def settle(office, pairs):
    assert office.ben.review("inconclusive", note="Ben-Doubts")["standing"] == "disputed"
    for party in office.ana, office.ben:
        home = party.get("home")
        assert ([each["mark"] for each in home["disputes"]], home["reviews"]) == ([1], [])
    assert [each["kind"] for each in office.cy.get("home")["reviews"]] == ["dispute"]
    office.cy.get("marks/1", 409)
    settled = office.cy.review("identification", pairs[:5])
    assert (settled["role"], settled["standing"]) == ("third_examiner", "verified")
