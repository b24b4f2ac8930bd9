"""Times the server's lists of casework, and the search for links, in a large gallery.

    python3 bench/casework.py --whorl build/whorl FOLDER

One case of ten marks is worked through the API, and its rows are then copied. For the links, each
latent gets a synthetic template of its own, so that every link found is a false one."""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from served import Client, Server

MARKS, EXAMINERS, REPEATS = 10, 20, 3
LISTS = [
    "home",
    "cases",
    "cases?text=burglary+7777",
    "cases?owner=Examiner+7&state=open",
    "cases?until=1999",
    "cases/{middle}",
    "marks",
    "marks?text=no+such+mark",
    "marks?state=dispute",
    "marks?state=analysis&owner=Examiner+7",
    "marks/{mark}",
    "reviews",
    "links",
    "latents",
    "latents?case=C-{middle}",
]
# For each table, the columns that differ in copy `n`.
WHO = f"iif({{0}} = 'Examiner 0', 'Examiner ' || (n % {EXAMINERS}), {{0}})"
COPIES = {
    "cases": {"number": "number + n", "id": "'C-' || (n + 1)", "owner": WHO.format("owner")},
    "exhibits": {"number": "number + n", "case_number": "case_number + n"},
    "images": {"number": "number + n * 10", "exhibit": "exhibit + n", "pixels": "NULL"},
    "marks": {
        "number": "number + n * 10",
        "image": "image + n * 10",
        "marked_by": WHO.format("marked_by"),
    },
    "markups": {"latent": "latent + n * 10"},
    "analyses": {
        "number": "number + n * 20",
        "mark": "mark + n * 10",
        "examiner": WHO.format("examiner"),
    },
    "comparisons": {"analysis": "analysis + n * 20"},
    "hits": {"number": "NULL", "latent": "latent + n * 10"},
    "decisions": {
        "number": "number + n * 10",
        "verifies": "verifies + n * 10",
        "mark": "mark + n * 10",
        "examiner": WHO.format("examiner"),
    },
    "reviews": {
        "decision": "decision + n * 10",
        "mark": "mark + n * 10",
        "case_number": "case_number + n",
    },
}


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def client_of(server: Server, token: str) -> Client:
    client = Client(server)
    client.headers = {"Authorization": f"Bearer {token}"}
    return client


def post(client: Client, route: str, **fields: object) -> Any:
    client.connection.request("POST", f"/api/v1/{route}", json.dumps(fields), client.headers)
    response = client.connection.getresponse()
    answer = json.loads(response.read())
    assert response.status == 200, answer
    return answer


def examine(client: Client, mark: int, conclusion: str | None) -> None:
    features = [{"id": 1, "x": 9, "y": 9}]
    analysis = {"value": "identification", "features": features}
    post(client, f"marks/{mark}/analysis", analysis=analysis, version=0)
    post(client, f"marks/{mark}/freeze", version=1, fast=True)
    if conclusion:
        work = {"features": features, "pairs": [{"mark": 1, "print": 1}]}
        post(client, f"marks/{mark}/comparison", print=mark, comparison=work, version=0)
        post(client, f"marks/{mark}/conclusion", print=mark, conclusion=conclusion)


def work_one_case(first: Client, second: Client, images: list[Path]) -> None:
    """Three marks are identified, one awaits a verifier, four have hits and two are drafts."""
    post(first, "cases", case="C-1", title="Burglary")
    for mark, image in enumerate(images, 1):
        first.ask("cases/1/images", image, exhibit="Lift")
        post(first, f"images/{mark}/marks")
        if mark <= 8:
            examine(first, mark, "identification" if mark <= 4 else None)
    for mark in 1, 2, 3:
        post(second, f"reviews/{mark}/take")
        examine(second, mark, "identification")


def copy_case(gallery: Path, count: int) -> None:
    with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database, database:
        database.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
        database.executemany("INSERT INTO copies VALUES (?)", ((n,) for n in range(1, count)))
        for table, changed in COPIES.items():
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            columns = ", ".join(changed.get(name, name) for name in names)
            database.execute(f"INSERT INTO {table} SELECT {columns} FROM copies CROSS JOIN {table}")


def time_lists(whorl: Path, folder: Path, cases: int) -> None:
    gallery, staff = folder / "cases.whorl", folder / "staff"
    run(whorl, "synth", "images", folder / "set", "--fingers", MARKS)
    images = sorted((folder / "set/gallery").iterdir())
    run(whorl, "enroll", gallery, *images, "--fast")
    tokens = [
        run(whorl, "token", name, "--role", "examiner", "--tokens", staff).strip()
        for name in ("Examiner 0", "Verifier")
    ]
    server = Server(whorl, gallery, ["--tokens", str(staff)])
    try:
        work_one_case(client_of(server, tokens[0]), client_of(server, tokens[1]), images)
        copy_case(gallery, cases)
        middle = cases // 2 // EXAMINERS * EXAMINERS + 1
        owner = client_of(server, tokens[0])
        print(f"{cases:,} cases, {cases * MARKS:,} marks: seconds, and the server's CPU seconds")
        for pattern in LISTS:
            route = pattern.format(middle=middle, mark=middle * MARKS)
            seconds, used = [], server.cpu_seconds()
            for _ in range(REPEATS):
                began = time.perf_counter()
                owner.ask(route)
                seconds.append(time.perf_counter() - began)
            used = (server.cpu_seconds() - used) / REPEATS
            print(f"{statistics.median(seconds):6.2f} {used:6.2f}  {route}")
    finally:
        server.stop()


def make_latents(gallery: Path) -> None:
    """Each print becomes the only latent of a case."""
    steering = {"region": [], "limit_rotation": False, "rotation": 0, "orientation": 0}
    steering |= {"mirrored": False, "either_way": False, "positions": []}
    with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database:
        database.executescript(f"""BEGIN;
            INSERT INTO cases (number, id) SELECT number, number FROM prints;
            INSERT INTO exhibits (number, case_number, name) SELECT number, number, 'x' FROM prints;
            INSERT INTO images (number, exhibit, sha256, source_print)
                SELECT number, number, randomblob(32), 0 FROM prints;
            INSERT INTO marks (number, image, extent, name, added, searched_to)
                SELECT number, number, '{{"region":[]}}', 'x', '2031', 0 FROM prints;
            INSERT INTO markups (latent, revision, origin, extractor_version, annotations, template)
                SELECT number, 1, origin, 0, '{json.dumps(steering)}', template FROM prints;
            COMMIT""")


def time_links(whorl: Path, folder: Path, count: int, new: int) -> None:
    gallery = folder / f"links-{count}.whorl"
    run(whorl, "synth", "gallery", gallery, "--count", count, "--minutiae", 30)
    make_latents(gallery)
    with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database, database:
        database.execute("UPDATE marks SET linked = 1 WHERE number <= ?", [count - new])
    began = os.times().children_user
    listed = run(whorl, "latent", "links", gallery, "--fpir", 0.9, "--format", "json")
    seconds = os.times().children_user - began
    rates = [link["fpir"] for link in json.loads(listed)["results"]]
    false = ", ".join(f"{sum(r <= most for r in rates)} at {most}" for most in (0.01, 0.5, 0.9))
    print(
        f"{seconds:.1f} CPU seconds for {new:,} new latents among {count:,}; false links: {false}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the galleries")
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--cases", type=int, default=10_000, help="0 skips the lists")
    parser.add_argument(
        "--links", nargs="*", default=["1000:1000", "100000:100"], metavar="ALL:NEW"
    )
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    if arguments.cases:
        time_lists(arguments.whorl, arguments.folder, arguments.cases)
    for sizes in arguments.links:
        count, new = map(int, sizes.split(":"))
        time_links(arguments.whorl, arguments.folder, count, new)


if __name__ == "__main__":
    main()
