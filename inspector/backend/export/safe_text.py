"""Characters that a format cannot hold."""

import re

from inspector.backend.text.characters import code_point
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
NOT_IN_PRAAT = re.compile("[\0\ufffe\uffff]")


def one_line(text: str) -> str:
    """The text with a space for each line break."""
    return re.sub(r"\s*[\r\n\x85\u2028\u2029]\s*", " ", text)


def title_of(transcript: Transcript) -> str:
    """The name of the source file without its suffix, as valid Unicode."""
    return transcript.original.path.stem.removesuffix(".review").encode(errors="replace").decode()


def pictured(text: str, forbidden: re.Pattern[str], repairs: list[str]) -> str:
    """The text with a picture such as ␀ for each forbidden character, so that it is still seen to be there.

    One that parts words, as the line break of a word processor does, becomes a space.
    """
    found = sorted(set(forbidden.findall(text)))
    if spaces := [each for each in found if each.isspace()]:
        repairs.append(f"This format cannot hold {listed(map(code_point, spaces))}, which became a space.")
    if others := [each for each in found if not each.isspace()]:
        repairs.append(
            f"This format cannot hold {listed(map(code_point, others))}, which became a visible sign such as ␀."
        )
    return forbidden.sub(lambda match: _stand_in(match[0]), text) if found else text


def _stand_in(character: str) -> str:
    if character.isspace():
        return " "
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"
