"""Text that remembers where each of its characters came from, so that offsets survive rewriting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from inspector.backend.tokenizer.base import Span


@dataclass(frozen=True)
class Traced:
    text: str
    starts: Sequence[int]  # in the text as it was given, for each character
    ends: Sequence[int]
    at: int  # where it begins, should it have no characters

    @classmethod
    def of(cls, text: str) -> "Traced":
        return cls(text, range(len(text)), range(1, len(text) + 1), 0)

    def __getitem__(self, part: slice) -> "Traced":
        first = part.indices(len(self.text))[0]
        return Traced(self.text[part], self.starts[part], self.ends[part], self.span(first, first)[0])

    def __add__(self, other: "Traced") -> "Traced":
        return Traced(self.text + other.text, [*self.starts, *other.starts], [*self.ends, *other.ends], self.at)

    def lstrip(self) -> "Traced":
        return self[len(self.text) - len(self.text.lstrip()) :]

    def rstrip(self) -> "Traced":
        return self[: len(self.text.rstrip())]

    def span(self, start: int, end: int) -> Span:
        """The span of the given text that these characters came from."""
        if start < end:
            return self.starts[start], self.ends[end - 1]
        place = self.starts[start] if start < len(self.text) else self.ends[-1] if self.text else self.at
        return place, place

    def rewrite(self, pattern: regex.Pattern[str], replace: Callable[[str], str]) -> "Traced":
        """Replace each match. What is put in its place comes from the whole of the match."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            if (new := replace(match[0])) == match[0]:
                continue
            (first, last), (start, end) = match.span(), self.span(*match.span())
            parts += [self.text[done:first], new]
            starts += [*self.starts[done:first], *[start] * len(new)]
            ends += [*self.ends[done:first], *[end] * len(new)]
            done = last
        if not parts:
            return self
        return Traced("".join(parts), starts, ends, self.at) + self[done:]
