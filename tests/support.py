import functools
import json
import random
from pathlib import Path

import pytest

import inspector
from inspector.backend.base import bundled
from inspector.backend.base.errors import TokenizerUnavailableError

DATA = Path(__file__).parent / "data"
RECORDINGS = DATA / "recordings"
WHISPER, WHISPER_EN, WHISPER_V3 = "openai/whisper-tiny", "openai/whisper-tiny.en", "openai/whisper-large-v3-turbo"
WAV2VEC2, XLMR = "facebook/wav2vec2-base-960h", "FacebookAI/xlm-roberta-base"


def stand_in(name):
    return bundled.SAMPLE_TOKENIZER if name == "whisper" else DATA / "tokenizers" / name / "tokenizer"


@functools.cache
def _fetch(name):
    try:
        return inspector.load_tokenizer(name)
    except TokenizerUnavailableError:
        return None


def published(name):
    return _fetch(name) or pytest.skip(f"needs {name} from Hugging Face, which is neither cached nor reachable")


def public(name):
    """Other people's files, which cannot be kept in this repository."""
    path = Path(__file__).parents[2] / "shared" / "public" / name
    return path if path.exists() else pytest.skip(f"needs the third-party sample {name}, kept outside the repository")


def written(folder, name, content):
    data = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(data)
    return folder / name


def written_folders(parent, **folders):
    for name, files in folders.items():
        (parent / name).mkdir()
        for file, content in files.items():
            written(parent / name, file, content)


def read(path, *args, **options):
    return inspector.open_transcript(path, *args, **options).to_dict()


def spans(items):
    return [(each["text"], each["start"], each["end"]) for each in items]


def texts(items):
    return [each["text"] for each in items]


def close_to(expected, tolerance=1e-5):
    return [
        (text, pytest.approx(start, abs=tolerance), pytest.approx(end, abs=tolerance)) for text, start, end in expected
    ]


def toned_text(lines=80):
    """Made-up sentences in Yoruba's spelling, with a glottal stop and aspiration besides. They mean nothing."""
    chance = random.Random(1)
    onsets = ["b", "gb", "t", "tʰ", "k", "l", "ṣ", "ʼ", "r"]
    vowels = ["a", "á", "à", "i", "í", "ẹ", "ẹ́", "ẹ̀", "o", "ọ́", "ọ̀"]
    words = ["".join(chance.choice(onsets) + chance.choice(vowels) for _ in range(2)) for _ in range(90)]
    return "\n".join(" ".join(chance.choices(words, k=9)) + "." for _ in range(lines))
