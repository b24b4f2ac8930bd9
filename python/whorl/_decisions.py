"""Examiners' decisions, as they were recorded."""

from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from ._calls import CData, call, choice, struct, to_text
from ._case_views import Conclusion, Standing
from ._native import lib
from ._records import from_struct, items_of, text_or_none, visited


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    """One examiner's conclusion."""

    examiner: str
    conclusion: Conclusion
    note: str
    time: datetime
    authenticated: bool
    """The examiner had signed in to the server. A Gallery's actor is only a claim."""
    note_erased: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A conclusion on one mark and one print, with its verifications."""

    number: int
    mark: int | None
    print: int
    id: str | None
    """None if the person has been erased."""
    position: int
    opinion: Opinion
    verifications: tuple[Opinion, ...]
    standing: Standing
    superseded: bool
    in_dispute: bool
    settles: int | None
    """The disputed decision that it replaces."""


def conclusion_of(number: int) -> Conclusion:
    name: Conclusion = get_args(Conclusion)[number - lib.WHORL_IDENTIFICATION]
    return name


def to_finding(conclusion: Conclusion, note: str | None) -> CData:
    number = lib.WHORL_IDENTIFICATION + choice("conclusion", conclusion, get_args(Conclusion))
    return struct("whorl_finding", conclusion=number, note=to_text(note))


def _opinion(opinion: CData) -> Opinion:
    return from_struct(
        Opinion,
        opinion,
        conclusion=conclusion_of(opinion.finding.conclusion),
        note=text_or_none(opinion.finding.note) or "",
        authenticated=opinion.finding.authenticated,
    )


def _decision(decision: CData) -> Decision | None:
    if decision.bearing == lib.WHORL_BEARING_NONE:
        return None
    verifications = items_of(decision.verifications, decision.verification_count)
    return from_struct(
        Decision,
        decision,
        mark=decision.compared.mark or None,
        print=decision.compared.print,
        opinion=_opinion(decision.opinion),
        verifications=tuple(map(_opinion, verifications)),
        standing=get_args(Standing)[decision.standing],
        settles=decision.opinion.settles or None,
    )


def list_decisions(gallery: CData, **filters: object) -> list[Decision]:
    """Those that a whorl_decision_listing chooses, but for any on the image's other marks."""

    def run(visit: CData) -> None:
        listing = struct("whorl_decision_listing", visit=visit, **filters)
        call(lib.whorl_decision_list, gallery, listing)

    return [each for each in visited("whorl_decision", _decision, run) if each]
