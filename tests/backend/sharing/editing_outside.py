"""A small recording, and the edits that other programs make to its exports."""

from xml.etree import ElementTree

import inspector
from tests.support import written

LINES = ["bàbá mi wá sílé", "ó lọ sí ọjà", "ẹ ṣé gan an"]


def dump(lines=LINES, shift=0):
    """A recogniser's output with a second for each word, and a segment every ten."""
    segments = []
    for at, line in enumerate(lines):
        start = 10 * at + 1 + shift
        words = [
            {"word": f" {word}", "start": start + place, "end": start + place + 1, "probability": 0.25}
            for place, word in enumerate(line.split())
        ]
        segments.append({"start": start, "end": start + len(words), "text": line, "words": words})
    return {"segments": segments}


def talk(folder):
    return written(folder, "talk.json", dump())


def column(review, name):
    return [segment.get(name) for segment in review.transcript.to_dict()["segments"]]


def words(review, segment):
    found = review.transcript.to_dict()["words"]
    return [
        (each["text"], each["start"], each["end"], each["confidence"]) for each in found if each["segment"] == segment
    ]


def texts_in(source):
    with inspector.open_review(source) as review:
        return column(review, "text")


def retype_in_eaf(path, tier, row, text):
    tree = ElementTree.parse(path)
    tree.findall(f"TIER[@TIER_ID='{tier}']//ANNOTATION_VALUE")[row].text = text
    tree.write(path, "utf-8")


def rewrite(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
