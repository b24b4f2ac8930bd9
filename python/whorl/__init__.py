"""Whorl: fingerprint enhancement, comparison and search, image filters, and face liveness.

    gallery = whorl.Gallery("city.whorl", create=True)
    gallery.enroll_files("cards/")
    best = gallery.search("mark.png", latent=True)[0]

Every object may be shared between threads, and the GIL is released while the C library works.
"""

from ._calls import Device, version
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
from ._filter import Kernel, filter
from ._gallery import Gallery
from ._index import Index
from ._interrupts import Progress
from ._lbptop import LbpTop, lbptop
from ._liveness import LivenessModel, Verdict
from ._matching import Candidate, Match, Pair, Verification, verify
from ._people import GalleryInfo, Person, StoredPrint
from ._prints import Source, enhance, extract
from ._template import FoundMark, Minutia, Template
from ._video import Clip

__version__ = version()

__all__ = [
    "ArgumentError",
    "Candidate",
    "Clip",
    "ConflictError",
    "DamagedError",
    "Device",
    "DeviceError",
    "Enrolment",
    "Error",
    "FileError",
    "FormatError",
    "FoundMark",
    "Gallery",
    "GalleryInfo",
    "Index",
    "Kernel",
    "LbpTop",
    "LimitError",
    "LivenessModel",
    "Match",
    "Minutia",
    "NotFoundError",
    "OutOfMemoryError",
    "Pair",
    "Person",
    "PoorPrintError",
    "Progress",
    "Source",
    "StoredPrint",
    "Template",
    "Verdict",
    "Verification",
    "VersionError",
    "WhorlWarning",
    "enhance",
    "extract",
    "filter",
    "lbptop",
    "verify",
]

# Pickles and tracebacks then name the package, not a private module that may be renamed.
for _name in __all__:
    if issubclass(type(_public := globals()[_name]), type):
        _public.__module__ = __name__
