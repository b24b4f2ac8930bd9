"""Load the server with clients that search and enrol, and compare it with the command line.

All prints are synthetic. Exits with 1 on a wrong answer, a lost enrolment, one that was not
searchable at once, or a search missing from the audit log. It needs the standard library only.
"""

import argparse
import csv
import http.client
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from served import Client, Fault, Server

FINGERS = 8  # in the gallery, with two probes each; as many others are enrolled under load
REQUESTS_PER_ENROLMENT = 25
KNOWN = "known"  # the collection searched, which no enrolment touches, so that answers are fixed
SERVER_ACTOR = "load"
CLI_SHARE_OF_TIME = 0.25
MEMORY_SAMPLES = 8
TARGET_SHARE = 0.8
FLAT_GROWTH = 0.05  # at most, from the second quarter of the run to the last

Answer = list[tuple[Any, ...]]


def answer_of(candidates: list[dict[str, Any]]) -> Answer:
    """What the server and the command line must agree on."""
    keys = ("rank", "id", "position", "print", "score", "fmr", "fpir", "rotation")
    return [
        (
            *(each[key] for key in keys),
            [(end["x"], end["y"]) for pair in each["paired_minutiae"] for end in pair.values()],
        )
        for each in candidates
    ]


@dataclass
class Cost:
    """Of one search."""

    seconds: float
    cpu_seconds: float


@dataclass
class Workload:
    whorl: Path
    folder: Path
    device: list[str]
    fast: bool
    probes: list[Path] = field(default_factory=list)
    newcomers: list[tuple[Path, Path]] = field(default_factory=list)  # a print, and another of it

    @property
    def gallery(self) -> Path:
        return self.folder / "gallery"

    @property
    def front_end(self) -> list[str]:
        return ["--fast"] if self.fast else []

    @property
    def extraction(self) -> list[str]:
        return [*self.device, *self.front_end]

    def run(self, *arguments: str | int | Path) -> str:
        command = [str(each) for each in (self.whorl, *arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Fault(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def as_template(self, image: Path) -> Path:
        made = image.with_suffix(".iso")
        self.run("extract", image, "-o", made, "--device", "cpu", "--threads", 1, *self.front_end)
        return made

    def make(self, prints: int, templates: bool) -> None:
        images = self.folder / "images"
        self.run("synth", "images", images, "--fingers", 2 * FINGERS)
        firsts, laters = (sorted((images / name).iterdir()) for name in ("gallery", "probes"))
        if templates:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                firsts, laters = ([*pool.map(self.as_template, each)] for each in (firsts, laters))
        self.probes = laters[: 2 * FINGERS]
        self.newcomers = list(zip(firsts[FINGERS:], laters[2 * FINGERS :: 2], strict=True))
        self.run("synth", "gallery", self.gallery, "--count", prints)
        self.run("enroll", self.gallery, *firsts[:FINGERS], *self.extraction)

    def search(self, *arguments: str | Path) -> str:
        return self.run("search", self.gallery, *arguments, *self.extraction, "--format", "json")

    def answers(self, *flags: str) -> dict[Path, Answer]:
        rows = json.loads(self.search(*self.probes, *flags))["results"]
        return {
            probe: answer_of([row for row in rows if row["probe"] == probe.stem])
            for probe in self.probes
        }

    def time_command(self, copies: int) -> Cost:
        """One command's whole cost, for this many copies of the probes."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for copy, probe in itertools.product(range(copies), self.probes):
            os.link(probe, folder / f"{copy}-{probe.name}")
        before, start = os.times(), time.monotonic()
        self.search(folder, "--collection", KNOWN)
        after, seconds = os.times(), time.monotonic() - start
        user = after.children_user - before.children_user
        return Cost(seconds, user + after.children_system - before.children_system)

    def command_cost(self, seconds: float) -> Cost:
        """The difference between a long and a short command, which leaves out their start."""
        short, copies = self.time_command(1), 2
        long = self.time_command(copies)
        while (spent := long.seconds - short.seconds) < seconds / 2:
            copies = 1 + math.ceil((copies - 1) * seconds / max(spent, seconds / 16))
            long = self.time_command(copies)
        searches = (copies - 1) * len(self.probes)
        return Cost(spent / searches, (long.cpu_seconds - short.cpu_seconds) / searches)


@dataclass
class Load:
    """What the clients share."""

    work: Workload
    server: Server
    expected: dict[Path, Answer]
    end: float
    turns: "itertools.count[int]" = field(default_factory=itertools.count)
    verified: set[tuple[Path, bytes]] = field(default_factory=set)
    searches: list[float] = field(default_factory=list)  # seconds each
    enrolments: dict[str, float] = field(default_factory=dict)  # by id

    def ask(self, client: Client, route: str, file: Path, **fields: str) -> bytes:
        return client.ask(route, file, **fields, **({"fast": "true"} if self.work.fast else {}))

    def check(self, probe: Path, body: bytes, expected: Answer) -> None:
        """Bytes that were right before are not parsed again: clients share the server's cores."""
        listed = (probe, body[body.index(b'"candidates"') :])
        if listed not in self.verified:
            if not expected or answer_of(json.loads(body)["candidates"]) != expected:
                raise Fault(f"the answer for {probe.name} is not the command line's")
            self.verified.add(listed)

    def search(self, client: Client, turn: int) -> None:
        probe = self.work.probes[turn % len(self.work.probes)]
        start = time.monotonic()
        body = self.ask(client, "search", probe, collection=KNOWN)
        self.searches.append(time.monotonic() - start)
        self.check(probe, body, self.expected[probe])

    def enrol(self, client: Client, turn: int) -> None:
        """Each newcomer has a collection of their own, in which they must be found at once."""
        name = f"newcomer-{turn}"
        first, later = self.work.newcomers[turn % len(self.work.newcomers)]
        start = time.monotonic()
        self.ask(client, "enroll", first, id=name, collection=name)
        self.enrolments[name] = time.monotonic() - start
        found = json.loads(self.ask(client, "search", later, collection=name))["candidates"]
        if [each["id"] for each in found] != [name]:
            raise Fault(f"{name} was not searchable at once")

    def keep_busy(self) -> None:
        client = Client(self.server)
        try:
            while time.monotonic() < self.end:
                turn = next(self.turns)
                (self.search if (turn + 1) % REQUESTS_PER_ENROLMENT else self.enrol)(client, turn)
        finally:
            self.end = 0  # a fault stops the others too

    def audit(self) -> None:
        """Afterwards: the whole gallery gives the same answers both ways, and nobody is lost."""
        logged = self.work.run("gallery", "log", self.work.gallery, "--format", "csv")
        entries = csv.DictReader(logged.splitlines())
        by_server = sum(row["kind"] == "search" and row["actor"] == SERVER_ACTOR for row in entries)
        if by_server != len(self.searches) + len(self.enrolments):
            raise Fault(f"the audit log has {by_server} of the server's searches")
        self.verified.clear()
        for probe, expected in self.work.answers().items():
            self.check(probe, self.ask(Client(self.server), "search", probe), expected)
        listed = self.work.run("gallery", "list", self.work.gallery, "--format", "csv")
        if lost := set(self.enrolments) - {
            row["id"] for row in csv.DictReader(listed.splitlines())
        }:
            raise Fault(f"enrolments were lost: {', '.join(sorted(lost))}")


def apply_load(load: Load, clients: int) -> list[tuple[float, float]]:
    """Gives the server's memory, read ten times a second."""
    memory = []
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(load.keep_busy) for _ in range(clients)]
        while wait(running, timeout=0.1).not_done and load.server.process.poll() is None:
            if time.monotonic() < load.end:
                memory.append(load.server.megabytes())
        for each in running:
            each.result()
    return memory


def medians(values: list[float], count: int) -> list[float]:
    """Of `count` equal stretches."""
    cuts = [len(values) * i // count for i in range(count + 1)]
    return [statistics.median(values[a : max(b, a + 1)]) for a, b in itertools.pairwise(cuts)]


def show_latency(label: str, seconds: list[float]) -> None:
    ranked = sorted(seconds) or [math.nan]
    p50, p99 = (1000 * ranked[math.ceil(share * len(ranked)) - 1] for share in (0.5, 0.99))
    print(f"{label:<22}{len(seconds):>8}, p50 {p50:.0f} ms, p99 {p99:.0f} ms")


def show_memory(memory: list[tuple[float, float]]) -> None:
    own, mapped = ([each[i] for each in memory] for i in range(2))
    for label, sizes in (("Own memory, MB", own), ("Mapped files, MB", mapped)):
        print(f"{label:<22}" + "".join(f"{size:8.0f}" for size in medians(sizes, MEMORY_SAMPLES)))
    _, early, _, late = medians(own, 4)
    growth = late / early - 1
    verdict = "flat" if growth <= FLAT_GROWTH else "NOT FLAT"
    print(
        f"Own memory peaked at {max(own):.0f} MB; second quarter to last {growth:+.1%}: {verdict}"
    )


def show_throughput(command: Cost, served: Cost) -> None:
    print(f"{'':<22}{'command':>8}{'server':>8}{'share':>8}")
    for label, theirs, ours in (
        ("Searches a second", command.seconds, served.seconds),
        ("and a CPU second", command.cpu_seconds, served.cpu_seconds),
    ):
        verdict = "" if theirs / ours >= TARGET_SHARE else f"  BELOW {TARGET_SHARE:.0%}"
        print(f"{label:<22}{1 / theirs:8.1f}{1 / ours:8.1f}{theirs / ours:8.0%}{verdict}")


def show_batches(client: Client) -> None:
    lines = client.ask("metrics").decode().splitlines()
    values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    size = float(values["whorl_searches_total"]) / float(values["whorl_search_batches_total"])
    device = json.loads(client.ask("gallery"))["device"]
    print(f"Searches ran on {device}, {size:.1f} to a batch")


def measure(work: Workload, clients: int, seconds: float) -> None:
    expected = work.answers("--collection", KNOWN)
    command = work.command_cost(seconds * CLI_SHARE_OF_TIME)
    server = Server(work.whorl, work.gallery, [*work.device, "--actor", SERVER_ACTOR])
    try:
        start, cpu_before = time.monotonic(), server.cpu_seconds()
        load = Load(work, server, expected, start + seconds)
        memory = apply_load(load, clients)
        count = len(load.searches)
        served = Cost(
            (time.monotonic() - start) / count, (server.cpu_seconds() - cpu_before) / count
        )
        show_batches(Client(server))
        load.audit()
    finally:
        status = server.stop()
    if status != 0:
        raise Fault(f"the server stopped with status {status}")
    print("No wrong answer, no lost enrolment, and every search is in the audit log")
    show_latency("Searches", load.searches)
    show_latency("Enrolments", list(load.enrolments.values()))
    show_throughput(command, served)
    show_memory(memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--prints", type=int, default=100_000, help="in the gallery")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--fast", action="store_true", help="extract without the network")
    parser.add_argument("--templates", action="store_true", help="send templates, not images")
    args = parser.parse_args()
    if args.prints < 1 or args.seconds < 1 or args.clients < 1:
        parser.error("--prints, --seconds and --clients must be at least 1")

    sent = "templates" if args.templates else "images"
    print(f"{args.clients} clients send synthetic {sent} for {args.seconds:g} s", end="")
    print(f" to a gallery of {args.prints:,} synthetic prints", flush=True)
    with tempfile.TemporaryDirectory(prefix="whorl-load-") as folder:
        work = Workload(args.whorl.resolve(), Path(folder), ["--device", args.device], args.fast)
        try:
            work.make(args.prints, args.templates)
            measure(work, args.clients, args.seconds)
        except (Fault, OSError, http.client.HTTPException) as fault:
            sys.exit(f"FAILED: {fault}")


if __name__ == "__main__":
    main()
