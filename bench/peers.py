"""The figures that Whorl is held against, in per cent.

The peers' come with the data and are not measured here: NBIS 5.0.0, then SourceAFIS 3.18.1, at
their default settings. None stands for a set on which that peer was not run.
"""

Peers = tuple[float | None, float | None]

EER: dict[str, tuple[float, float]] = {
    "fvc2000-db1": (10.50, 3.93),
    "fvc2000-db2": (9.08, 11.63),
    "fvc2000-db4": (7.67, 7.14),
    "fvc2002-db1": (4.29, 3.19),
    "fvc2002-db2": (2.86, 1.60),
    "fvc2002-db3": (8.73, 11.43),
    "fvc2002-db4": (5.38, 6.07),
    "fvc2004-db1": (11.42, 8.93),
    "fvc2004-db3": (4.81, 5.36),
}
MEAN_EER = (7.19, 6.59)

RANK_1: dict[str, Peers] = {
    "inked": (87.8, 86.3),
    "inked, held out": (83.9, 82.2),
    "markup": (70.6, None),
    "markup, held out": (70.3, None),
    "marks": (12.2, 14.7),
    "marks, good": (35, 32),
    "marks, bad": (2, 8),
    "marks, ugly": (0, 5),
    "marks, held out": (11.9, 12.7),
}

TARGET_MEAN_EER = 0.2
TARGET_RANK_1 = {"inked": 99, "markup": 85.5, "marks": 94, "scenes": 90}
TARGET_HITS = {"marks": 87, "scenes": 80}
TARGET_OFF_SKIN = 10
TARGET_SURFACES_REFUSED = 90
TARGET_QUALITY_AREA = 0.9  # of the ROC curve, on scenes; not in per cent
TARGET_FMR_FACTOR = 2
