"""Whorl: fingerprint enhancement, comparison and search, image filters, and face liveness.

    gallery = whorl.Gallery("city.whorl", create=True)
    gallery.enroll_files("cards/")
    best = gallery.search("mark.png", latent=True)[0]

Every object may be shared between threads, and the GIL is released while the C library works.
"""

from ._accounts import Role, Token, User
from ._calls import Device, version
from ._case import Case, CaseImage
from ._case_views import (
    Analysis,
    BestPrint,
    CaseDetails,
    CaseSummary,
    Comparison,
    Concluded,
    Conclusion,
    Exhibit,
    Feature,
    ImageDetails,
    IssuedReport,
    KeptCandidate,
    Link,
    MarkDetails,
    MarkReview,
    MarksCandidate,
    MarkSummary,
    ProposedMark,
    Review,
    SavedComparison,
    Suggestion,
)
from ._converting import convert
from ._decisions import Decision, Opinion
from ._duplicates import Duplicate, Intake, KnownPerson, KnownPrint
from ._enrolling import Estimate
from ._enrolment import Enrolment
from ._errors import (
    ArgumentError,
    ConflictError,
    DamagedError,
    DeviceError,
    Error,
    FileError,
    FormatError,
    LimitError,
    NotFoundError,
    OutOfMemoryError,
    PoorPrintError,
    VersionError,
    WhorlWarning,
)
from ._files import FileInfo, FilePrint, inspect
from ._filter import Kernel, filter
from ._gallery import Gallery
from ._identification import IdentificationRates, evaluate_scores
from ._index import Index
from ._interrupts import Progress
from ._latents import Hit, Latent, LatentRun
from ._lbptop import LbpTop, lbptop
from ._liveness import LivenessModel, LivenessRates, Verdict, evaluate_liveness
from ._mark import Mark
from ._matching import Candidate, Match, Pair, Verification, verify
from ._notebook import Report
from ._options import (
    FilterOptions,
    ProbeOptions,
    ReadOptions,
    RecordOptions,
    SearchOptions,
    TransactionOptions,
)
from ._people import GalleryInfo, Person, RemovalPreview, StoredPrint, TouchedMark
from ._pictures import adjust
from ._prints import enhance, extract, overlay
from ._probe import Probe, Source
from ._rates import Claim, Det, DetPoint
from ._records import Point
from ._results import Candidates, FusedCandidate
from ._survey import Part, doctor
from ._synthetic import synth_image, synth_template
from ._template import FoundMark, Minutia, Template
from ._upkeep import AuditCandidate, AuditEntry, Fault, UpkeepResult
from ._verification import VerificationRates, evaluate_pair_scores, evaluate_verification
from ._video import Clip

__version__ = version()

__all__ = [
    "Analysis",
    "ArgumentError",
    "AuditCandidate",
    "AuditEntry",
    "BestPrint",
    "Candidate",
    "Candidates",
    "Case",
    "CaseDetails",
    "CaseImage",
    "CaseSummary",
    "Claim",
    "Clip",
    "Comparison",
    "Concluded",
    "Conclusion",
    "ConflictError",
    "DamagedError",
    "Decision",
    "Det",
    "DetPoint",
    "Device",
    "DeviceError",
    "Duplicate",
    "Enrolment",
    "Error",
    "Estimate",
    "Exhibit",
    "Fault",
    "Feature",
    "FileError",
    "FileInfo",
    "FilePrint",
    "FilterOptions",
    "FormatError",
    "FoundMark",
    "FusedCandidate",
    "Gallery",
    "GalleryInfo",
    "Hit",
    "IdentificationRates",
    "ImageDetails",
    "Index",
    "Intake",
    "IssuedReport",
    "KeptCandidate",
    "Kernel",
    "KnownPerson",
    "KnownPrint",
    "Latent",
    "LatentRun",
    "LbpTop",
    "LimitError",
    "Link",
    "LivenessModel",
    "LivenessRates",
    "Mark",
    "MarkDetails",
    "MarkReview",
    "MarkSummary",
    "MarksCandidate",
    "Match",
    "Minutia",
    "NotFoundError",
    "Opinion",
    "OutOfMemoryError",
    "Pair",
    "Part",
    "Person",
    "Point",
    "PoorPrintError",
    "Probe",
    "ProbeOptions",
    "Progress",
    "ProposedMark",
    "ReadOptions",
    "RecordOptions",
    "RemovalPreview",
    "Report",
    "Review",
    "Role",
    "SavedComparison",
    "SearchOptions",
    "Source",
    "StoredPrint",
    "Suggestion",
    "Template",
    "Token",
    "TouchedMark",
    "TransactionOptions",
    "UpkeepResult",
    "User",
    "Verdict",
    "Verification",
    "VerificationRates",
    "VersionError",
    "WhorlWarning",
    "adjust",
    "convert",
    "doctor",
    "enhance",
    "evaluate_liveness",
    "evaluate_pair_scores",
    "evaluate_scores",
    "evaluate_verification",
    "extract",
    "filter",
    "inspect",
    "lbptop",
    "overlay",
    "synth_image",
    "synth_template",
    "verify",
]

# Pickles and tracebacks then name the package, not a private module that may be renamed.
for _name in __all__:
    if issubclass(type(_public := globals()[_name]), type):
        _public.__module__ = __name__
