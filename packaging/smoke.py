"""Uses a frozen program as on a new computer in the field: an empty home, no other variables and no network."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from layout import PROGRAM, ROOT, WORK

_DATA = ROOT / "tests" / "data"
_INPUTS = {
    "demo": ROOT / "resources" / "demo",
    "jfk": _DATA / "recordings" / "jfk",
    "audio": _DATA / "audio",
    "model": _DATA / "model",
    "ñuqa": _DATA / "tokenizers" / "sai" / "tokenizer",  # a name that is not ASCII, with no locale set
}
_DEMO = "demo/openai-whisper.tiny.words.json"
_WHISPER_DUMPS = {
    "openai/whisper-tiny": "jfk/openai-whisper.tiny.words.json",
    "openai/whisper-tiny.en": "jfk/openai-whisper.tiny-en.words.json",
    "openai/whisper-large-v3-turbo": "jfk/faster-whisper.large-v3-turbo.words.json",
}
_PAGES = ("review", "corpus", "compare", "encode", "vocabulary", "fit")
_WITHOUT_NETWORK = (
    ("unshare", "--net"),
    ("unshare", "--net", "--map-root-user"),
    ("sandbox-exec", "-p", "(version 1) (allow default) (deny network-outbound (remote ip))"),
)
_USER = " Ŋoma 語"  # in the home folder's name: no code page of Windows has both of these letters
PICTURES = WORK / "smoke"


class SmokeError(Exception):
    pass


def expect(holds: object, problem: object) -> None:
    if not holds:
        raise SmokeError(problem)


class Trial:
    """The program, started by `command`, in a home folder that holds only the inputs."""

    def __init__(self, command: Sequence[str], home: Path, environment: dict[str, str]) -> None:
        self.command, self.home, self.environment = command, home, environment
        for name, folder in _INPUTS.items():
            shutil.copytree(folder, home / name)

    def run(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=180,
            check=False,
        )
        is_sound = done.returncode == status and "Traceback" not in done.stderr
        expect(is_sound, f"`{' '.join(arguments)}` ended with status {done.returncode}\n{done.stderr}")
        return done

    def json(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--json").stdout)

    def window(self, name: str, *arguments: str) -> None:
        """The program saves the picture once all its jobs are done, and fails if one did."""
        self.run(*arguments, "--screenshot", f"{name}.png")
        expect((self.home / f"{name}.png").stat().st_size > 10_000, f"{name}.png is blank")
        PICTURES.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.home / f"{name}.png", PICTURES)


def the_demo_on_every_page(trial: Trial) -> None:
    for page in _PAGES:
        trial.window(page, "--demo", "--page", page)


def every_whisper_layout(trial: Trial) -> None:
    for name, dump in _WHISPER_DUMPS.items():
        shown = trial.json("show", dump)
        pieces = [each["piece"] for each in shown["tokens"]]
        expect(shown["tokenizer"] == name and "ĠAmericans" in pieces, (name, shown["warnings"]))


def a_sentencepiece_tokenizer(trial: Trial) -> None:
    ids = trial.json("encode", "-t", "ñuqa", "bread and maize")["ids"]
    text = trial.run("decode", "-t", "ñuqa", *map(str, ids)).stdout.strip()
    expect(text == "bread and maize", text)


def jobs_in_a_worker(trial: Trial) -> None:
    """The window loads tokenizers only in its worker, so both the result and the refusal come from there."""
    trial.window("sentencepiece", "-t", "ñuqa", "--page", "vocabulary")
    (trial.home / "cut.json").write_text('{"segments": [{"text": ')
    refusal = trial.run("cut.json", "--screenshot", "cut.png", status=1).stderr
    expect("cut.json" in refusal, refusal)


def m4a_audio(trial: Trial) -> None:
    trial.window("m4a", _WHISPER_DUMPS["openai/whisper-tiny"], "--audio", "audio/tones.m4a")
    decoded = list((trial.home / "cache").rglob("*.flac"))
    expect(decoded and decoded[0].stat().st_size > 1000, "no decoded copy was made")


def findings_from_speech_detection(trial: Trial) -> None:
    shutil.rmtree(trial.home / "cache", ignore_errors=True)
    worst = trial.json("check", _DEMO)["findings"][0]
    expect(worst["severity"] == "high" and 16 < worst["start"] < 18, worst)  # the sentence that was skipped


def exports(trial: Trial) -> None:
    trial.run("export", _DEMO, "-o", "out.eaf")
    words = [each.text for each in ElementTree.parse(trial.home / "out.eaf").iter("ANNOTATION_VALUE")]
    expect("village" in words, words)
    trial.run("export", _DEMO, "-o", "out.TextGrid")
    expect("village" in [each["text"] for each in trial.json("show", "out.TextGrid")["words"]], "the TextGrid differs")


def a_merge(trial: Trial) -> None:
    """An export is edited elsewhere, and the edit is found in the saved corrections afterwards."""
    shutil.copy(trial.home / _DEMO, trial.home / "demo" / "merged.json")
    trial.run("export", "demo/merged.json", "-o", "sent.eaf")
    sent = trial.home / "sent.eaf"
    sent.write_bytes(sent.read_bytes().replace(b"village", "ḷaqta".encode()))
    trial.run("merge", "demo/merged.json", "sent.eaf")
    words = [each["text"] for each in trial.json("show", "demo/merged.review.json")["words"]]
    expect("ḷaqta" in words and "village" not in words, words)


def a_dataset(trial: Trial) -> None:
    trial.run("dataset", _DEMO, "-o", "clips", "--unchecked", "--split-by", "none")
    clips = list((trial.home / "clips").rglob("*.wav"))
    listed = "".join(each.read_text("utf-8") for each in (trial.home / "clips").rglob("metadata.csv"))
    expect(clips and all(each.name in listed and each.stat().st_size > 10_000 for each in clips), listed)
    expect("village" in listed, listed)


def an_alignment_with_a_model(trial: Trial) -> None:
    """The model's weights are random, so its figures mean nothing. It is converted and run like any other."""
    shutil.copy(ROOT / "resources" / "sample-tokenizer" / "tokenizer.json", trial.home / "model")
    (trial.home / "said.srt").write_text("1\n00:00:01,000 --> 00:00:04,000\ngood morning village\n")
    options = ("--audio", "demo/audio.flac", "--model", "model", "--language", "en")
    trial.run("align", "said.srt", *options, "-o", "aligned.json")
    words = trial.json("show", "aligned.json")["words"]
    expect([each["text"] for each in words] == ["good", "morning", "village"], words)
    expect(all(1 <= each["start"] < each["end"] <= 4 and "model_probability" in each for each in words), words)


CHECKS: tuple[Callable[[Trial], None], ...] = (
    the_demo_on_every_page,
    every_whisper_layout,
    a_sentencepiece_tokenizer,
    jobs_in_a_worker,
    m4a_audio,
    findings_from_speech_detection,
    exports,
    a_merge,
    a_dataset,
    an_alignment_with_a_model,
)


def passes(check: Callable[..., None], *arguments: object) -> bool:
    """Runs one check, and prints how it went."""
    name, began = check.__name__.replace("_", " "), time.monotonic()
    try:
        check(*arguments)
    except (SmokeError, OSError, LookupError, ValueError, subprocess.TimeoutExpired) as error:
        message = str(error).encode("ascii", "backslashreplace").decode()  # the console may have a code page
        print(f"FAILED  {name}: {message}", flush=True)
        return False
    print(f"ok      {name} ({time.monotonic() - began:.1f} s)", flush=True)
    return True


def run_checks(trial: Trial) -> int:
    """Returns how many failed."""
    return sum(not passes(check, trial) for check in CHECKS)


def bare_environment(home: str) -> dict[str, str]:
    """With no home at all, the program would find the real one and its cache."""
    environment = {"HOME": home, "TOKEN_INSPECTOR_CACHE": f"{home}/cache"}
    if sys.platform == "win32":
        environment |= {"USERPROFILE": home, "TEMP": home, "SYSTEMROOT": os.environ["SYSTEMROOT"]}
        environment["TOKEN_INSPECTOR_DATA"] = f"{home}/data"  # Windows finds AppData without the variables
        environment |= {name: value for name, value in os.environ.items() if name == "KMP_AFFINITY"}  # see wine.py
    return environment


def _network_guard() -> list[str]:
    for name, *options in _WITHOUT_NETWORK:
        tool = shutil.which(name)
        if tool and not subprocess.run([tool, *options, "true"], capture_output=True, check=False).returncode:
            return [tool, *options]
    return []


def try_program(program: Path) -> int:
    if not program.is_file():
        sys.exit(f"There is no {program}. Run: python3 packaging/dev.py freeze")
    with tempfile.TemporaryDirectory(_USER, ignore_cleanup_errors=True) as home:
        environment = bare_environment(home)
        if not (guard := _network_guard()):
            print("The network cannot be cut off here, so the program is only told to stay offline.")
            environment["HF_HUB_OFFLINE"] = "1"
        return run_checks(Trial([*guard, str(program.absolute())], Path(home), environment))


if __name__ == "__main__":
    sys.exit(min(try_program(Path(sys.argv[1]) if sys.argv[1:] else PROGRAM), 1))
