"""What was said, and when, in a line of CHAT: its words without the codes, and its time bullets."""

import re
from typing import NamedTuple

import regex

from inspector.backend.transcript.build.draft import Word
from inspector.backend.transcript.build.words import letters

# Old bullets name the recording. A copy from a web page has dots for the control characters, or nothing.
_BULLET = re.compile(
    r'[\x15•·](?:%(?:snd|mov):\s?"(?P<media>[^"\x15]{0,300})"_)?(\d{1,30})_(\d{1,30})-?[\x15•·]'
    r"|(?<!\S)(\d{1,12})_(\d{1,12})(?!\S)"
)
_CODE = re.compile(
    r"\[[^\[\]]*\]"  # retracing, errors, replacements, comments and postcodes
    r"|\x15[^\x15]*\x15"  # a link to a picture or text
    r"|\([\d:.]+\)"  # a pause
    r"|&[=*{}][^\s<>]*"  # an event, or another speaker's word
    r"|(?<![^\s<])[0#][^\s<>]*"  # a word that was not said, or a pause in old files
)
_TERMINATOR_OR_LINKER = re.compile(r'\+[+/"^,<≈≋.!?…]+')
_INSIDE_WORDS = re.compile(
    r"&[-+~]?"  # before a filler, fragment or non-word
    r"|[@$][\w:+&$*-]*"  # the kind of form, its language or its part of speech
    r"|\([^\s()]*\)"  # sounds that were left out
    r"|↫[^\s↫]*↫"  # a stuttered sound
    r"|[⌈⌉⌊⌋]\d?"  # overlap
    r"|[():^‹›↑↓⇗↗→↘⇘∞≈≋≡∙°◉▁▔☺♋∬∮§⁎⁇∆∇≠⤇⤆⁑\x01-\x08]"  # lengthening, and the signs of conversation analysis
)
_BETWEEN_WORDS = re.compile(r"[<>+_‡„]")
_PUNCTUATION = regex.compile(r"[\p{Terminal_Punctuation}…”]+")


class Stretch(NamedTuple):
    """The text before a bullet, or after the last one, with the bullet's times in seconds."""

    text: str
    start: float | None = None
    end: float | None = None
    media: str | None = None


def stretches(line: str) -> list[Stretch]:
    """A line cut at its bullets. The last stretch is what follows them all."""
    found = []
    done = 0
    for bullet in _BULLET.finditer(line):
        start, end = (int(figure) / 1000 for figure in bullet.groups()[1:] if figure)
        found.append(Stretch(line[done : bullet.start()], start, end, bullet["media"]))
        done = bullet.end()
    return [*found, Stretch(line[done:])]


def without_bullets(parts: list[Stretch]) -> str:
    """The line with its codes. Several bullets stay in it as figures, since the utterance has just one span."""
    if len(parts) <= 2:
        return " ".join(" ".join(part.text for part in parts).split())
    timed = [f"{part.text} •{(part.start or 0) * 1000:.0f}_{(part.end or 0) * 1000:.0f}•" for part in parts[:-1]]
    return " ".join(" ".join([*timed, parts[-1].text]).split())


def spoken_words(parts: list[Stretch], bullets_time_words: bool = False) -> list[Word]:
    """The words that were said, with their punctuation. A word that has a bullet to itself takes its times."""
    words: list[Word] = []
    marks: dict[int, list[str]] = {}
    for part in parts:
        before = len(words)
        for token in _without_codes(part.text).split():
            if token.isalpha() or letters(token):
                words.append(Word(token))
            elif words and _PUNCTUATION.fullmatch(token):
                marks.setdefault(len(words) - 1, []).append(token)
        added = len(words) - before
        if added == 1 or (added and bullets_time_words):
            words[-1].start = part.start
            words[-1].end = part.end
    for at, found in marks.items():
        words[at].text += "".join(found)
    return words


def _without_codes(text: str) -> str:
    text = _CODE.sub(" ", text)
    text = _TERMINATOR_OR_LINKER.sub(_as_punctuation, text)
    return _BETWEEN_WORDS.sub(" ", _INSIDE_WORDS.sub("", text))


def _as_punctuation(code: re.Match[str]) -> str:
    if code[0] in ("+...", "+…"):
        return " ... "
    return f" {code[0][-1]} " if code[0][-1] in ".!?" else " "
