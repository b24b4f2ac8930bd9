"""What is read of cases and marks. The names are those of the HTTP API's answers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias, TypedDict

from ._records import Point

Conclusion: TypeAlias = Literal["identification", "exclusion", "inconclusive"]
Standing: TypeAlias = Literal["unverified", "verified", "disputed"]
HitVerdict: TypeAlias = Literal["waiting", "excluded", "confirmed"]
CaseState: TypeAlias = Literal["open", "closed"]
MarkState: TypeAlias = Literal[
    "analysis", "no_value", "comparison", "verification", "dispute", "identified", "solved"
]
Confidence: TypeAlias = Literal["high", "medium", "low"]
Origin: TypeAlias = Literal["marked", "automatic"]


class Feature(TypedDict, total=False):
    """A minutia, core or delta. `late` is set on those changed since the analysis was frozen."""

    id: int
    type: Literal["unknown", "ending", "bifurcation", "core", "delta"]
    x: float
    y: float
    angle: float
    confidence: Confidence
    origin: Origin
    late: bool


class Clarity(TypedDict):
    level: int
    region: list[dict[str, float]]


class Analysis(TypedDict, total=False):
    """An examiner's own reading of a mark. It needs a `value` before it is frozen."""

    value: Literal["identification", "exclusion", "none"] | None
    pattern: Literal["unknown", "arch", "tented_arch", "left_loop", "right_loop", "whorl"]
    substrate: str
    development: str
    note: str
    features: list[Feature]
    clarity: list[Clarity]
    searched: Origin
    light_ridges: bool
    mirrored: Literal["no", "yes", "maybe"]
    orientation: dict[str, float]
    positions: list[int]
    adjustments: str


class FeatureIds(TypedDict, total=False):
    mark: int
    print: int
    confidence: Confidence
    origin: Origin


class Comparison(TypedDict, total=False):
    """An examiner's features on a print, and their pairs with those of the analysis, by id."""

    features: list[Feature]
    pairs: list[FeatureIds]
    named: bool
    note: str
    adjustments: str


class FeaturePair(TypedDict):
    mark: Feature
    print: Feature


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedComparison:
    comparison: Comparison
    version: int
    saved: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    """The matcher's view of a mark and a print."""

    score: float
    fmr: float
    rotation: float
    mirrored: bool
    pairs: tuple[FeaturePair, ...] = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Concluded:
    """What became of a conclusion."""

    decision: int
    role: Literal["examiner", "verifier", "third_examiner"]
    standing: Standing


@dataclass(frozen=True, slots=True, kw_only=True)
class ProposedMark:
    region: tuple[Point, ...] = field(repr=False)
    minutiae: int
    quality: int | None
    analysis: Analysis | None = field(repr=False)
    """What the file's own markup says of it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MarkSummary:
    mark: int
    case: str | None
    exhibit: str | None
    name: str | None
    image: int
    region: tuple[Point, ...] = field(repr=False)
    marked_by: str | None
    state: MarkState
    registered: bool
    waiting_hits: int


@dataclass(frozen=True, slots=True, kw_only=True)
class KeptCandidate:
    """From the examiner's last search of a mark."""

    rank: int
    id: str
    name: str | None
    position: int
    print: int
    score: float
    fmr: float
    fpir: float


@dataclass(frozen=True, slots=True, kw_only=True)
class BestPrint:
    """A person's, for one mark."""

    mark: int
    print: int
    position: int
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class MarksCandidate:
    """A person, judged by several marks at once."""

    rank: int
    id: str
    score: float
    fmr: float
    fpir: float
    prints: tuple[BestPrint, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class MarkReview:
    review: int
    kind: Literal["verification", "dispute"]
    blind: bool
    print: int | None
    """None until the reviewer's own analysis is frozen."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MarkDetails(MarkSummary):
    """A mark with the actor's own work on it."""

    blind: bool
    analysis: Analysis = field(repr=False)
    version: int
    frozen: datetime | None
    frozen_analysis: Analysis | None = field(repr=False)
    candidates: tuple[KeptCandidate, ...] = field(repr=False)
    reviews: tuple[MarkReview, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImageDetails:
    image: int
    name: str | None
    sha256: str
    width: int | None
    height: int | None
    ppi: float | None
    received: datetime | None
    received_by: str | None
    marks: tuple[MarkSummary, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exhibit:
    name: str
    description: str
    images: tuple[ImageDetails, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class IssuedReport:
    report: int
    issued: datetime
    author: str
    sha256: str
    erased: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class CaseDetails:
    case: str
    title: str
    owner: str | None
    note: str
    state: CaseState
    opened: datetime
    closed: datetime | None
    imported: datetime | None
    exhibits: tuple[Exhibit, ...]
    reports: tuple[IssuedReport, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class CaseSummary:
    """The fields from `title` on are None if the case is withheld."""

    case: str
    state: CaseState
    opened: datetime
    withheld: bool
    title: str | None
    owner: str | None
    marks: int | None
    waiting_hits: int | None
    reviews: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """A verification or a dispute that waits. A blind one names no mark or case."""

    review: int
    kind: Literal["verification", "dispute"]
    blind: bool
    queued: datetime
    held: bool
    mark: int | None
    case: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """Two latents of different cases that one finger may have left."""

    latent: int
    case: str
    exhibit: str
    name: str
    id: str | None
    other_latent: int
    other_case: str
    other_exhibit: str
    other_name: str
    other_id: str | None
    score: float
    fmr: float
    fpir: float
