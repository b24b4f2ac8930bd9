"""The command line itself: help, wrong usage and exit statuses."""

import re
import shlex

import pytest

pytestmark = pytest.mark.sanitized


def listed_commands(whorl):
    section = whorl("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    return [re.split(r"\s{2,}", line.strip())[0].split() for line in section.splitlines()]


def test_version(whorl):
    assert re.fullmatch(r"whorl \d+\.\d+\.\d+\n", whorl("--version").out)


def test_no_arguments_show_the_help_as_wrong_usage(whorl):
    result = whorl(status=2)
    assert (result.out, result.err) == ("", whorl("--help").out)


def test_every_command_has_help_whose_examples_are_right_usage(whorl, tmp_path):
    commands = listed_commands(whorl)
    assert ["search"] in commands
    for command in commands:
        page = whorl(*command, "--help").out
        assert page.startswith("Usage: whorl " + " ".join(command))
        assert page == whorl("help", *command).out
        for example in page.split("Examples:\n")[1].replace("\\\n", "").splitlines():
            words = shlex.split(example.split(" > ")[0], comments=True)
            assert words[0] == "whorl"
            # The others fail on their absent inputs; these would set to work.
            if words[1] != "synth":
                assert whorl(*words[1:], status=None, cwd=tmp_path).status in (0, 1), example


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("serach g p", "did you mean 'search'?"),
        ("synth imgaes d", "did you mean 'images'?"),
        ("synth", "synth images"),
        ("search g p --tpo 3", "did you mean '--top'?"),
        ("search g p --exhau", "did you mean '--exhaustive'?"),
        ("search g", "needs GALLERY PATH..."),
        ("verify a b c", "'c' is one too many"),
        ("doctor a", "takes only options; 'a' is one too many"),
        ("search g p --id-from 2.", "or a field such as 2.018, not '2.'"),
        ("extract a", "needs --output"),
        ("inspect a --top 3", "--top does not apply to inspect"),
        ("search g p --top", "--top needs a value"),
        ("search g p --picture --latent", "--picture needs a value"),
        ("search g p --latent=no", "--latent takes no value"),
        ("search g p --format xml", "table|csv|json"),
        ("search g p --position 1,,2", "--position takes a whole number"),
        ("search g p --position 1,100", "not '100'"),
        ("search g p --rotation -5", "from 0 to 180"),
        ("verify a b --fmr 0", "--fmr takes a number"),
        ("extract a -o b.doc", "template format"),
        ("enhance a -o b.png --to xyt", "image format"),
    ],
)
def test_wrong_usage_is_explained(whorl, line, complaint):
    result = whorl(*line.split(), status=2)
    assert complaint in result.err
    assert result.out == ""


@pytest.mark.parametrize("number", ["0", "-1", "1.5", "1e2", "0x10", "5x", " 5", "nan", "9" * 30])
def test_numbers_are_read_strictly(whorl, number):
    assert f"not '{number}'" in whorl("search", "g", "p", "--top", number, status=2).err


def test_flags_may_stand_anywhere_until_two_dashes(whorl, marked, tmp_path):
    (tmp_path / "--top").write_bytes(marked.read_bytes())
    expected = whorl("inspect", marked, "--format", "csv").out
    assert whorl("--format=csv", "inspect", "--", "--top", cwd=tmp_path).out == expected


def test_failures_are_json_too(whorl, tmp_path):
    wrong = whorl("search", "--top", "x", "--format", "json", status=2).json
    assert (wrong["version"], wrong["error"]["code"]) == (1, "bad_argument")
    absent = whorl("inspect", tmp_path / "absent", "--format", "json", status=1).json
    assert absent["error"]["code"] == "not_found"


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_full_disk_is_a_failure(whorl, marked, form):
    with open("/dev/full", "w") as full:
        result = whorl("inspect", marked, "--format", form, stdout=full, status=1)
    assert "cannot write the results" in result.err


def test_opencl_is_refused(whorl, marked):
    assert "OpenCL" in whorl("verify", marked, marked, "--device", "opencl", status=1).err
