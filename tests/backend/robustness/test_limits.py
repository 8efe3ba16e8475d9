"""Past a limit, the refusal names it."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

import inspector
from inspector import InspectorError
from inspector.backend.audio.samples import probe
from inspector.backend.base import files, limits
from inspector.backend.text.user_regex import compile_pattern
from inspector.backend.tokenizer.explain import inspection
from inspector.backend.tokenizer.loading import TokenizerSpec
from tests.support import stand_in, written

HUGE, MANY = 10**18, limits.MAX_ROWS + 1
GRID = 'File type = "ooTextFile"\nObject class = "TextGrid"\n0 {} <exists> {}\n"IntervalTier" "a" 0 1 {}\n0 1 "ha"\n'
EAF = "<ANNOTATION_DOCUMENT>{}</ANNOTATION_DOCUMENT>"
ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
TIME, ID, DEPTH, ROWS = "limit of 1,000,000,000", "limit of 4,294,967,295", "limit of 100 levels", "limit of 10,000,000"

# Opens each file in turn, in one process whose address space is capped.
CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
import inspector
def outcome(path):
    try:
        inspector.open_transcript(path)
    except inspector.InspectorError as error:
        return str(error)
print(json.dumps({path: outcome(path) for path in sys.argv[1:]}))
"""


def npy(shape, size):
    out = io.BytesIO()
    np.lib.format.write_array_header_1_0(out, {"descr": "|u1", "fortran_order": False, "shape": shape})
    return out.getvalue() + bytes(size)


def dump(**fields):
    return json.dumps({"segments": [{"text": "ha", "start": 0, "end": 1, "seek": 0, **fields}]})


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


PAST = {
    "time.json": (lambda: dump(end=HUGE), TIME),
    "overflow.json": (lambda: dump(end=1e308, tokens=[50364, 400, 50414]), TIME),
    "time.ctm": (lambda: f"day 1 {HUGE} 1 ha\n", TIME),
    "time.csv": (lambda: f"start_s,end_s,text\n0,{HUGE},ha\n", TIME),
    "time.TextGrid": (lambda: GRID.format(HUGE, 1, 1), TIME),
    "id.json": (lambda: dump(tokens=[50364, HUGE]), ID),
    "ids.json": (lambda: [50258, 50259, 50359, 10**400], ID),
    "ids.txt": (lambda: f"[50258 50259 50359 {HUGE}]", ID),
    "tiers.TextGrid": (lambda: GRID.format(1, HUGE, 1), "limit of 2,000"),
    "tiers.eaf": (lambda: EAF.format("<TIER/>" * 2001), "limit of 2,000"),
    "intervals.TextGrid": (lambda: GRID.format(1, 1, HUGE), ROWS),
    "lines.txt": (lambda: "a\n" * MANY, ROWS),
    "words.txt": (lambda: "ha " * MANY, ROWS),
    "list.json": (lambda: "[" + "1," * MANY + "1]", ROWS),
    "long.npy": (lambda: npy((MANY,), MANY), ROWS),
    "claim.npy": (lambda: npy((HUGE,), 8), "header promises"),
    "deep.json": (lambda: "[" * 200_000 + "]" * 200_000, DEPTH),
    "deep.eaf": (lambda: EAF.format("<a>" * 100 + "</a>" * 100), DEPTH),
    "entities.eaf": (lambda: f"<!DOCTYPE a [{ENTITIES}]>" + EAF.format("&e12;"), "XML entities"),
    "time.cha": (lambda: "@Begin\n*A:\tha \x150_9999999999999\x15\n", TIME),
    "time.trs": (lambda: f'<Trans><Turn startTime="0" endTime="{HUGE}">ha</Turn></Trans>', TIME),
    "tiers.cha": (lambda: "".join(f"*S{n}:\tha\n" for n in range(2001)), "limit of 2,000"),
    "tiers.exb": (lambda: f"<basic-transcription>{'<tier/>' * 2001}</basic-transcription>", "limit of 2,000"),
    "tiers.txt": (lambda: "".join(f"t{n}\t\t0.0\t1.0\t1.0\tha\n" for n in range(2001)), "limit of 2,000"),
    "elements.trs": (lambda: "<Trans>" + "<a/>" * MANY, ROWS),
    "deep.trs": (lambda: "<Trans>" + "<a>" * 100 + "</a>" * 100 + "</Trans>", DEPTH),
    "entities.trs": (lambda: f"<!DOCTYPE a [{ENTITIES}]><Trans>&e12;</Trans>", "XML entities"),
    # A pattern that starts afresh at each character would take minutes over these.
    "brackets.TextGrid": (lambda: GRID.partition('"Interval')[0].format(1, 1) + "[" * 500_000, "cut off"),
    "letters.txt": (lambda: "[50258, " + "1, " * 700 + "a" * 500_000 + "]", "is not an id"),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on address space")
    folder = tmp_path_factory.mktemp("past")
    names = [written(folder, name, make()).name for name, (make, _) in PAST.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # each of its threads reserves address space
        return json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, *names], cwd=folder, timeout=120))


@pytest.mark.parametrize("name", PAST)
def test_a_file_past_a_limit_is_refused_within_4_gb(refusals, name):
    assert refusals[name].startswith(name)
    assert PAST[name][1] in refusals[name]


def test_a_file_at_a_limit_opens(tmp_path):
    nested = json.loads("[" * (limits.MAX_DEPTH - 3) + "]" * (limits.MAX_DEPTH - 3))
    path = written(tmp_path, "a.json", dump(end=limits.MAX_SECONDS, tokens=[limits.MAX_ID], other=nested))
    assert inspector.open_transcript(path).to_dict()["tokens"][0]["id"] == limits.MAX_ID
    path = written(tmp_path, "a.eaf", EAF.format("".join(f'<TIER TIER_ID="{n}"/>' for n in range(limits.MAX_TIERS))))
    assert len(inspector.open_transcript(path).tiers) == limits.MAX_TIERS


def test_a_large_file_is_refused_unread(tmp_path):
    with pytest.raises(InspectorError, match="limit of 1,024 MB"):
        inspector.open_transcript(sparse(tmp_path / "a.json", limits.MAX_FILE_BYTES + 1))
    with pytest.raises(InspectorError, match="limit of 100 MB"):
        inspector.load_tokenizer(sparse(tmp_path / "a.model", limits.MAX_TOKENIZER_BYTES + 1))


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs a file that never ends")
def test_an_endless_file_is_refused():
    with pytest.raises(InspectorError, match="limit of 2 MB"):
        files.read_bytes(Path("/dev/zero"), 2 << 20)


def test_running_out_of_memory_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("inspector.backend.storage.read_source.build", lambda *_: np.zeros(HUGE, np.uint8))
    with pytest.raises(InspectorError, match=r"a\.txt cannot be opened\. There is not enough memory"):
        inspector.open_transcript(written(tmp_path, "a.txt", "ha"))


def test_pasted_text_and_ids():
    spec = TokenizerSpec(str(stand_in("whisper")))
    half = "ʰ" * (limits.MAX_ENCODED_BYTES // 4)
    with pytest.raises(InspectorError, match="limit of 4 MB"):
        inspection.inspect_text(spec, half, half + "a", False)
    with pytest.raises(InspectorError, match="limit of 10,000,000 characters"):
        inspection.inspect_ids(spec, "1" * (limits.MAX_CHARACTERS + 1))
    with pytest.raises(InspectorError, match="limit of 10,000,000 characters"):
        inspector.fit_tokenizers("a" * (limits.MAX_CHARACTERS + 1), [spec.load()])
    with pytest.raises(InspectorError, match=ID):
        inspection.inspect_ids(spec, f"1 {HUGE}")


@pytest.mark.parametrize("pattern", ["a{400000000}", "(a{60000}){60000}", "((a{200,}){200}){200,300}"])
def test_a_regular_expression_that_would_fill_the_memory(pattern):
    with pytest.raises(InspectorError, match="limit of 1,000,000 repeats"):
        compile_pattern(pattern, True)


def test_ordinary_repeats_are_allowed():
    assert compile_pattern(r"\w{50}\w{50}\w{50}\w{50}(a){0,400000000}", True).match("a" * 200)


@pytest.mark.parametrize(("rate", "channels"), [(1, 1), (10**9, 1), (16000, 65)])
def test_a_recording_with_an_impossible_header(tmp_path, rate, channels):
    soundfile.write(tmp_path / "a.wav", np.zeros((10, channels)), rate)
    with pytest.raises(InspectorError, match="limit of 64 channels at 1,000 to 768,000 Hz"):
        probe(tmp_path / "a.wav")
