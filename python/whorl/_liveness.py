"""Telling a live face from a print or a replay, in video."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, TypeAlias, cast, get_args

from ._calls import (
    MAX_INT,
    CData,
    FilePath,
    Size,
    call,
    choice,
    create,
    from_text,
    list_files,
    struct,
    to_path,
    to_text,
    to_threads,
    whole,
)
from ._errors import (
    ArgumentError,
    ConflictError,
    Error,
    LimitError,
    NotFoundError,
    prefixing_errors,
    warn,
)
from ._interrupts import abandonable, callbacks
from ._native import ffi, lib
from ._probe import name_of
from ._records import from_struct
from ._video import Clip, path_of, reading_options, warn_of

Recipe: TypeAlias = Literal["auto", "motion", "ycbcr", "hsv", "colour", "motion+ycbcr", "all"]
Decision: TypeAlias = Literal["cannot-judge", "attack", "live"]
Box: TypeAlias = tuple[int, int, int, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """The judgement of one clip. It is true only if the face is live."""

    decision: Decision
    score: float | None
    """Above 0 for live; None if the clip cannot be judged."""
    reason: str | None
    """Why it cannot."""
    frames: int

    def __bool__(self) -> bool:
        return self.decision == "live"


def _verdict(verdict: CData) -> Verdict:
    judged = verdict.decision != lib.WHORL_CANNOT_JUDGE
    return Verdict(
        decision=get_args(Decision)[verdict.decision],
        score=verdict.score if judged else None,
        reason=None if judged else from_text(verdict.reason),
        frames=verdict.frames,
    )


def _face_fields(box: Box | None, cascade: FilePath | None) -> dict[str, object]:
    if box is not None and cascade is not None:
        raise ArgumentError("a box leaves nothing for a cascade to find; give one of them")
    if cascade is not None:  # a fault in it is no clip's, so it is tried here
        options = struct("whorl_face_options", cascade=to_path(cascade))
        with create(lib.whorl_face_reader_create, lib.whorl_face_reader_free, options):
            return {"cascade": to_path(cascade)}
    if box is None:
        return {}
    if len(box) != 4:
        raise ArgumentError(f"a box is (x, y, width, height), not {box}")
    least = {"x": 0, "y": 0, "width": 1, "height": 1}
    return {
        name: whole(f"the box's {name}", value, least[name], MAX_INT)
        for name, value in zip(least, box, strict=True)
    }


def _read_face(clip: Clip, size: Size | None, where: dict[str, object]) -> CData:
    options = struct("whorl_face_options", video=reading_options(clip, size), **where)
    with (
        create(lib.whorl_face_reader_create, lib.whorl_face_reader_free, options) as reader,
        path_of(clip) as path,
    ):
        face = create(lib.whorl_face_read, lib.whorl_face_clip_free, reader, to_path(path))
    warn_of(clip, lib.whorl_face_clip_note(face))
    return face


def _clips_under(path: FilePath) -> list[str]:
    """Each video is a clip, and so is each folder of frames."""
    clips: dict[str, None] = {}  # a set that keeps its order
    with list_files([path]) as files:
        for number in range(lib.whorl_file_list_count(files)):
            file = lib.whorl_file_list_at(files, number)
            name = from_text(file.path)
            is_frame = file.in_folder and lib.whorl_is_frame_name(file.path)
            clips[os.path.dirname(name) if is_frame else name] = None
    if not clips:
        raise NotFoundError(f"{os.fspath(path)}: holds no clips")
    return list(clips)


@dataclass(frozen=True)
class _Example:
    name: str
    clip: Clip
    live: bool
    person: str | None = None


def _examples(clips: FilePath | Iterable[Clip], live: bool) -> list[_Example]:
    found = []
    for number, clip in enumerate([clips] if isinstance(clips, str | os.PathLike) else clips):
        if name := name_of(clip):
            found += [_Example(path, path, live) for path in _clips_under(name)]
        else:
            found.append(_Example(f"{'live' if live else 'attack'}[{number}]", clip, live))
    return found


def _check_examples(examples: list[_Example]) -> None:
    if len(examples) > (most := lib.WHORL_LIVENESS_MAX_CLIPS):
        raise LimitError(f"{len(examples)} clips are past the limit of {most}")
    labels: dict[str, bool] = {}
    for each in examples:
        if (
            name_of(each.clip)
            and labels.setdefault(os.path.realpath(each.name), each.live) != each.live
        ):
            raise ConflictError(f"{each.name}: is given both as live and as an attack")


def _read_samples(
    examples: list[_Example], size: Size | None, fields: dict[str, object], threads: int
) -> list[tuple[str, CData]]:
    """A whorl_liveness_sample, with its name, for each clip that can be read."""
    samples = []
    pool = ThreadPoolExecutor(threads or os.cpu_count())
    try:
        faces = [pool.submit(_read_face, each.clip, size, fields) for each in examples]
        for each, face in zip(examples, faces, strict=True):
            try:
                with prefixing_errors(each.name):
                    sample = struct(
                        "whorl_liveness_sample",
                        clip=face.result(),
                        live=each.live,
                        person=to_text(each.person),
                        name=to_text(each.name),
                    )
                samples.append((each.name, sample))
            except ArgumentError:
                raise
            except Error as error:
                warn(None, f"skipped {error}")
    finally:
        pool.shutdown(cancel_futures=True)
    return samples


@dataclass(frozen=True, slots=True, kw_only=True)
class LivenessRates:
    """From 0 to 1, over the clips that could be judged; NaN where there was none."""

    apcer: float
    """The share of attacks called live."""
    bpcer: float
    """The share of live clips called attacks."""
    hter: float
    people: int
    unjudged: int
    verdicts: tuple[tuple[str, Verdict], ...] = field(repr=False)
    """With each clip's name."""


def evaluate_liveness(
    *,
    live: Mapping[str, FilePath | Iterable[Clip]],
    attack: Mapping[str, FilePath | Iterable[Clip]],
    recipe: Recipe = "auto",
    box: Box | None = None,
    cascade: FilePath | None = None,
    size: Size | None = None,
    threads: int | None = None,
) -> LivenessRates:
    """Judges each clip by a model that was trained without its person.

    `live` and `attack` give each person's clips. The rest is as for `LivenessModel.train`.
    """
    wanted = choice("recipe", recipe, get_args(Recipe))
    examples = [
        replace(example, person=person)
        for is_live, people in [(True, live), (False, attack)]
        for person, clips in people.items()
        for example in _examples(clips, is_live)
    ]
    _check_examples(examples)
    named = _read_samples(examples, size, _face_fields(box, cascade), to_threads(threads))
    samples = [sample[0] for _, sample in named]
    verdicts = ffi.new("whorl_liveness_verdict[]", len(samples))
    errors = ffi.new("whorl_liveness_errors *")
    with callbacks() as hooks:
        watch = ffi.new("whorl_progress *", hooks.progress)
        call(lib.whorl_liveness_evaluate, samples, len(samples), wanted, watch, verdicts, errors)
    unjudged = errors.live.unjudged + errors.attacks.unjudged
    each = tuple((name, _verdict(one)) for (name, _), one in zip(named, verdicts, strict=True))
    return from_struct(LivenessRates, errors, unjudged=unjudged, verdicts=each)


class LivenessModel:
    """A classifier for one camera: on another it may do no better than chance."""

    __slots__ = ("_handle",)
    _handle: CData

    def __init__(self) -> None:
        raise TypeError("a LivenessModel comes from LivenessModel.train or LivenessModel.load")

    @staticmethod
    def _made_by(function: CData, *arguments: object) -> LivenessModel:
        model = LivenessModel.__new__(LivenessModel)
        model._handle = create(function, lib.whorl_liveness_model_free, *arguments)
        return model

    @staticmethod
    def train(
        *,
        live: FilePath | Iterable[Clip],
        attack: FilePath | Iterable[Clip],
        recipe: Recipe = "auto",
        box: Box | None = None,
        cascade: FilePath | None = None,
        size: Size | None = None,
        threads: int | None = None,
    ) -> LivenessModel:
        """Learns from clips of live faces and of attacks, such as prints and replays.

        A clip that cannot be read, or has no usable face, is skipped with a warning.

        Args:
            live: A folder of clips, or any number of folders and clips as `check` takes them.
            attack: The same.
            recipe: The textures to use. By default motion and YCbCr, or motion alone for grey.
            box: The face's x, y, width and height in every clip. By default it is sought.
            cascade: An OpenCV cascade to seek it with.
            size: The width and height of the frames of raw videos: a byte to a pixel.
            threads: How many clips to read at once; by default one for each core.
        """
        wanted = choice("recipe", recipe, get_args(Recipe))
        examples = _examples(live, live=True) + _examples(attack, live=False)
        _check_examples(examples)
        named = _read_samples(examples, size, _face_fields(box, cascade), to_threads(threads))
        samples = [sample[0] for _, sample in named]
        chosen = lib.whorl_liveness_choose_recipe(samples, len(samples), wanted)
        for name, sample in named:
            verdict = struct("whorl_liveness_verdict")
            if not lib.whorl_face_clip_suits(sample.clip, chosen, verdict):
                warn(None, f"skipped {name}: {from_text(verdict.reason)}")
        return LivenessModel._made_by(lib.whorl_liveness_train, samples, len(samples), chosen)

    @staticmethod
    def load(path: FilePath) -> LivenessModel:
        """Reads a model that `save` or `whorl liveness train` wrote."""
        return LivenessModel._made_by(lib.whorl_liveness_model_read, to_path(path))

    def save(self, path: FilePath) -> None:
        """Writes the model. The file appears whole or not at all."""
        call(lib.whorl_liveness_model_write, self._handle, to_path(path))

    @property
    def recipe(self) -> Recipe:
        """The textures that it judges by; never "auto"."""
        return cast(Recipe, get_args(Recipe)[lib.whorl_liveness_model_recipe(self._handle)])

    def check(
        self,
        clip: Clip,
        *,
        box: Box | None = None,
        cascade: FilePath | None = None,
        size: Size | None = None,
    ) -> Verdict:
        """Judges a video or a folder of frames; a video's bytes; or uint8 frames, grey or RGB.

        `box`, `cascade` and `size` are as for `train`.
        """
        with abandonable(partial(_read_face, clip, size, _face_fields(box, cascade))) as face:
            verdict = lib.whorl_liveness_judge(self._handle, face)
        return _verdict(verdict)
