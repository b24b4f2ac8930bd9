"""The GIL, Ctrl-C, threads and forks. Nothing here depends on how long anything takes."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from cli.test_liveness import save, simulate

import whorl


@pytest.fixture(scope="module")
def crowd(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("crowd") / "crowd.whorl"
    cli("synth", "gallery", path, "--count", 20)
    return path


def searches_logged(cli, path):
    rows = cli("gallery", "log", path, "--format", "csv").rows
    return sum(row["kind"] == "search" for row in rows)


def test_the_gil_is_released(python, tmp_path, write_print):
    """Opening a pipe waits for its other end. The library's read can therefore end only if Python
    code runs meanwhile: that which writes, after its own opening has returned."""
    os.mkfifo(tmp_path / "pipe")
    program = """
import pathlib, threading
def feed():
    with open(sys.argv[1], "wb") as pipe:
        pipe.write(pathlib.Path(sys.argv[2]).read_bytes())
threading.Thread(target=feed).start()
print(len(whorl.extract(sys.argv[1]).minutiae))
"""
    assert python(program, tmp_path / "pipe", write_print("a.xyt", 1)) == "30"


def test_ctrl_c_cancels(cli, python, tmp_path, write_print):
    for i in range(40):
        write_print(f"cards/{i}.xyt", i)
    program = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupted(call, *arguments, **options):
    reports = []
    def press(done, total):
        reports.append(done)
        signal.raise_signal(signal.SIGINT)
    try:
        call(*arguments, **options, progress=press)
    except KeyboardInterrupt:
        return len(reports) == 1

gallery = whorl.Gallery(sys.argv[1], create=True, threads=1)
print(interrupted(gallery.enroll_files, sys.argv[2]), gallery.info().people < 40)
print(len(gallery.enroll_files(sys.argv[2])), gallery.info().people)
whorl.Gallery(sys.argv[1]).search(gallery.template(2))
probe = gallery.template(1)
print(interrupted(gallery.search, probe, exhaustive=True), gallery.search(probe)[0].print)
"""
    said = python(program, tmp_path / "g.whorl", tmp_path / "cards")
    assert said.splitlines() == ["True True", "40 40", "True 1"]
    assert searches_logged(cli, tmp_path / "g.whorl") == 2  # the interrupted one never finished


def test_ctrl_c_ends_the_wait_for_a_call_that_is_stuck(python, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    program = """
import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
live, attack = sys.argv[2:]
box = (8, 8, 80, 80)
model = whorl.LivenessModel.train(live=live, attack=attack, box=box)
silent = []
def press():
    silent.append(open(sys.argv[1], "wb"))
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
threading.Thread(target=press).start()
try:
    model.check(sys.argv[1], box=box)
except KeyboardInterrupt:
    print(model.check(live, box=box).decision)
silent[0].close()
"""
    clips = [save(tmp_path / f"{kind}.y4m", simulate(1, kind)) for kind in (False, True)]
    assert python(program, tmp_path / "pipe", *clips) == "live"


def test_a_search_survives_its_gallery_being_closed(crowd):
    gallery = whorl.Gallery(crowd)
    found = gallery.search(
        gallery.template(5), exhaustive=True, progress=lambda *_: gallery.close()
    )
    assert found[0].print == 5
    with pytest.raises(whorl.ArgumentError, match="closed"):
        gallery.info()


def test_threads_share_a_gallery_and_an_index(cli, tmp_path, write_print):
    prints = [whorl.extract(write_print(f"{i}.xyt", i)) for i in range(16)]
    gallery, index = whorl.Gallery(tmp_path / "g.whorl", create=True), whorl.Index()

    def work(number):
        gallery.enroll(prints[number], id=str(number))
        index.add(str(number), prints[number])
        found = [int(each.search(prints[number])[0].id) for each in (gallery, index)]
        if number % 2:
            gallery.remove(str(number))
        return found

    with gallery, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == [[number] * 2 for number in range(16)]
    assert searches_logged(cli, gallery.path) == 16


def test_a_forked_child_can_go_on(python, crowd, image):
    program = """
import multiprocessing, warnings
warnings.simplefilter("ignore", DeprecationWarning)
gallery = whorl.Gallery(sys.argv[1], threads=2)
def work(last):
    found = gallery.search(gallery.template(3), top=2)
    if last:
        gallery.close()
    return whorl.extract(sys.argv[2], fast=True, threads=2), found
here = work(False)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(work, [True]) == here)
"""
    assert python(program, crowd, image) == "True"
