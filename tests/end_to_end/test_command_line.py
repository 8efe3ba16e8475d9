import json
import subprocess
import sys

import pytest

from inspector.backend.base import bundled
from inspector.cli import COMMANDS
from tests.support import RECORDINGS, WHISPER, read, stand_in, written


def run(*arguments, given=None, status=0):
    result = subprocess.run(
        [sys.executable, "-m", "inspector", *map(str, arguments)], input=given, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def test_show_summarises_or_prints_everything(whisper):
    assert "7 segments · 75 words · 111 tokens" in run("show", bundled.DEMO).stdout
    assert json.loads(run("show", bundled.DEMO, "--json").stdout) == read(bundled.DEMO)


def test_offline_the_text_words_and_times_still_open(offline):
    result = run("show", RECORDINGS / "ja/openai-whisper.tiny.words.json", "--json")
    got = json.loads(result.stdout)
    spoken = next(token for token in got["tokens"] if token["kind"] == "text")
    assert (len(got["words"]), got["tokenizer"], spoken["piece"]) == (52, None, None)
    assert spoken["start"] == got["segments"][0]["start"]
    assert f"{WHISPER} is not on this computer" in result.stderr


def test_encode_and_decode_take_options_and_standard_input(whisper):
    encoded = json.loads(
        run("encode", "-t", WHISPER, "-O", "language=no", "--add-special-tokens", "--json", "-", given="tʰa\n").stdout
    )
    assert encoded["ids"] == [50258, 50288, 50359, 50363, 83, 134, 108, 64, 50257]
    assert run("decode", "-t", WHISPER, "--skip-special-tokens", "-", given=str(encoded["ids"])).stdout == "tʰa\n"
    assert "-100" in run("decode", "-t", WHISPER, 83, -100).stderr


def test_vocab_searches(whisper):
    assert json.loads(run("vocab", "-t", WHISPER, "--search", "264", "--json").stdout)[0]["piece"] == "Ġthe"


def test_fit_compares_and_saves(tmp_path):
    sample = written(tmp_path, "story.txt", "the kʷa")
    result = run(
        "fit",
        "-t",
        stand_in("whisper"),
        stand_in("ctc_nested"),
        sample,
        "-O",
        "target_lang=ipa",
        "-o",
        tmp_path / "fit.html",
    )
    assert "sample-tokenizer loses nothing" in result.stdout
    assert "ctc_nested/tokenizer cannot write" in (tmp_path / "fit.html").read_text("utf-8")


def test_a_batch_goes_on_past_a_bad_file_and_no_outputs_collide(tmp_path):
    (tmp_path / "b").mkdir()
    names = {
        "talk.txt": "one",
        "talk.ctm": "x 1 0 1 a\ny 1 0 1 b\n",
        "b/TALK.txt": "two",
        "bad.json": "{",
        "talk.srt": "00:00:01,000 --> 00:00:02,000\nthree",
    }
    sources = [written(tmp_path, name, text) for name, text in names.items()]
    report = json.loads(
        run("export", *sources, "-o", tmp_path, "--to", "srt", "--overwrite", "--json", status=1).stdout
    )
    outputs = [each["output"] for each in report if each["output"]]
    assert [read(path)["segments"][0]["text"] for path in outputs] == ["one", "a", "b", "two", "three"]
    assert len({path.lower() for path in [*outputs, str(sources[-1])]}) == 6
    assert "bad.json" in report[4]["error"]


def test_exit_statuses(tmp_path):
    assert "gone.json does not exist" in run("show", tmp_path / "gone.json", status=1).stderr
    assert "“x”" in run("decode", "-t", stand_in("sai"), "1", "x", status=1).stderr
    assert "--to" in run("export", "a.json", "b.json", "-o", tmp_path, status=2).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(command):
    assert "Example" in run(command, "--help").stdout


def test_the_package_and_its_commands_load_no_qt():
    script = (
        "import sys, inspector, inspector.cli; [getattr(inspector, n) for n in inspector.__all__]; "
        "print('PySide6' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_the_window_starts_without_the_readers_and_the_other_pages():
    script = "import sys, inspector.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"inspector.backend.formats.registry", "inspector.views.fit.page", "urllib.request", "tomlkit"}
    assert not loaded & {"inspector.backend.analysis.findings.run", "inspector.backend.export.template", "tokenizers"}


def test_the_demo_takes_its_screenshot_offline(offline, tmp_path):
    run("--demo", "--page", "fit", "--screenshot", tmp_path / "demo.png")
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always Unicode")
def test_a_name_that_is_not_unicode_stops_no_report(tmp_path, in_process):
    source = written(tmp_path, "caf\udce9.srt", "1\n00:00:01,000 --> 00:00:03,000\ngood morning\n")
    scored = json.loads(in_process("score", source, source, "--json").out)
    assert scored["files"][0]["name"] == "caf?.srt"
    for name in ("fit.csv", "fit.html"):
        in_process("fit", "-t", stand_in("whisper"), source, "-o", tmp_path / name, "--json")
        assert "caf?.srt" in (tmp_path / name).read_text("utf-8")


def test_exporting_a_folder_with_no_transcripts_is_an_error(tmp_path, in_process):
    assert "holds no transcripts" in in_process("export", tmp_path, "-o", tmp_path / "out", "--to", "srt", status=1).err
