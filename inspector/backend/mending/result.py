"""A tokenizer that has been made, with its test, and how it is saved."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from inspector.backend.base.files import PathLike
from inspector.backend.base.new_folder import new_folder, write_file
from inspector.backend.base.version import VERSION
from inspector.backend.fit.measure import Fit
from inspector.backend.fit.report import MEASURES, FitReport
from inspector.backend.mending.made import Made
from inspector.backend.mending.material import Suspect
from inspector.backend.text.characters import without_isolates
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer

Way = Literal["letters", "ctc", "sentencepiece"]
_TITLES = {"tokens_per_grapheme": "Tokens per grapheme", "unknown_share": "Unknown tokens"}  # with room for more
_MUST_TRAIN = "The model must be trained on this tokenizer"
_RESIZE = "Call model.resize_token_embeddings(len(tokenizer)) first."
_LONGER_HEAD = "Grow its output layer to len(tokenizer) rows first, keeping the old ones."
_NEW_HEAD = "Load it with vocab_size=len(tokenizer), pad_token_id=0 and ignore_mismatched_sizes=True."
_NEW_EMBEDDINGS = "Give it new embeddings and a new output layer, of len(tokenizer) rows."


class Figure(NamedTuple):
    """One measure of the held-out text, as it is shown. `before` is empty if there was no old tokenizer."""

    title: str
    before: str
    after: str


@dataclass(frozen=True)
class Mended:
    """A tokenizer that `add_letters`, `build_ctc_vocabulary` or `train_sentencepiece` has made. It is not saved yet.

    `before` and `after` are measured on a tenth of the text, with a trial tokenizer that was made without that tenth.
    The tokenizer that is saved is made from all of the text.

        print(mended.before.round_trip_share, mended.after.round_trip_share)
        mended.save("xlm-r-yoruba")
    """

    way: Way
    source: str | None  # the name of the old tokenizer
    family: str
    size: int  # the number of ids
    added: dict[str, int]  # the new pieces with their ids
    suspects: list[Suspect]  # likely typos
    notes: list[str]
    is_lower_cased: bool  # the text was, so the training text must be too
    utterances: int
    held_out_utterances: int
    held_out: FitReport
    files: dict[str, bytes] = field(repr=False)

    @property
    def before(self) -> Fit | None:
        """How the old tokenizer writes the held-out text, if there was one."""
        return self.held_out.fits[0] if self.source else None

    @property
    def after(self) -> Fit:
        """How the trial tokenizer writes the held-out text."""
        return self.held_out.fits[-1]

    @property
    def headline(self) -> str:
        """What was made, in a sentence."""
        if self.way == "ctc":
            return f"Built a CTC vocabulary of {counted(self.size, 'token')}."
        if self.way == "sentencepiece":
            return f"Trained a SentencePiece model of {counted(self.size, 'piece')}."
        done = f"Added {counted(len(self.added), 'token')} to" if self.added else "Needed no new token to mend"
        return f"{done} {self.source}. Every old id is unchanged."

    @property
    def test_line(self) -> str:
        """How the figures were got."""
        return (
            f"Tested on {self.held_out_utterances:,} of {counted(self.utterances, 'utterance')} "
            f"({counted(self.held_out.words, 'word')}), held out of a trial. What is saved is made from all of them."
        )

    @property
    def training(self) -> str:
        """Why the tokenizer is of no use until a model has been trained on it."""
        if self.way != "letters":
            how = _NEW_HEAD if self.way == "ctc" else _NEW_EMBEDDINGS
            return f"{_MUST_TRAIN}: no model knows these ids. {how}"
        how = _LONGER_HEAD if self.family.endswith("ctc") else _RESIZE
        return f"{_MUST_TRAIN}: it has not learnt to write these letters. {how if self.added else ''}".strip()

    def figures(self) -> list[Figure]:
        """Before and after, on the held-out text."""
        measures = {
            "Letters lost": self._letters_lost,
            "Words stripped of marks (NFC or NFD)": _accents_lost,
            **{_TITLES.get(each.name) or self.held_out.title(each): each.text for each in MEASURES},
        }
        old = self.before
        return [Figure(title, text(old) if old else "", text(self.after)) for title, text in measures.items()]

    def _letters_lost(self, fit: Fit) -> str:
        """Those of the words and the alphabet. Punctuation outside words does not count."""
        report = self.held_out
        letters = (letter for letter, count in report.graphemes.items() if letter in report.examples or not count)
        return f"{sum(fit.letters[letter].is_lost for letter in letters):,}"

    def tokenizer(self) -> Tokenizer:
        """The new tokenizer, as it will load from its folder."""
        return Made(self.files).load()

    def save(self, folder: PathLike) -> None:
        """Write a new folder, which transformers loads. One that has anything in it is refused."""
        with new_folder(Path(folder).expanduser()) as draft:
            for name, data in self.files.items():
                write_file(draft / name, data)
            write_file(draft / "README.md", self._readme().encode(errors="replace"))

    def to_dict(self) -> dict[str, Any]:
        """The result as the commands print it with `--json`."""
        fits = self.held_out.to_dict()["tokenizers"]
        return {
            "way": self.way,
            "source": self.source,
            "family": self.family,
            "size": self.size,
            "added": self.added,
            "suspects": [each._asdict() for each in self.suspects],
            "notes": list(map(without_isolates, self.notes)),
            "training": self.training,
            "lower_cased": self.is_lower_cased,
            "utterances": self.utterances,
            "held_out": {
                "utterances": self.held_out_utterances,
                "words": self.held_out.words,
                "before": fits[0] if self.source else None,
                "after": fits[-1],
            },
        }

    def _readme(self) -> str:
        """Whoever gets the folder must know that it needs training. It quotes no word of the text."""
        made = f"Made by Token Inspector {VERSION}."
        return without_isolates("\n\n".join([self.headline, self.training, *self.notes, made]) + "\n")


def _accents_lost(fit: Fit) -> str:
    """Different words whose marks vanish with no unknown token to show for it, in the worse Unicode form."""
    return f"{max(each.lose_marks for each in fit.forms):,}"
