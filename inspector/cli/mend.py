"""The commands that make a tokenizer which can write a language."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import inspector
from inspector.cli.common import (
    Family,
    InputFormat,
    Json,
    Options,
    TextEncoding,
    Tier,
    TokenizerSource,
    say,
    say_json,
    say_table,
    warn,
)
from inspector.cli.fit import read_utterances
from inspector.cli.tokenizers import parsed_options

if TYPE_CHECKING:
    from inspector.backend.fit.training_text import TrainingText
    from inspector.backend.mending.result import Mended

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="Transcripts, manifests, texts or folders; - for the standard input.", readable=False
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="OUT", help="A new folder. Without it, nothing is saved.", readable=False),
]
Before = Annotated[
    str | None, typer.Option("--tokenizer", "-t", metavar="TOKENIZER", help="A tokenizer to compare with.")
]
Letters = Annotated[
    str | None, typer.Option(metavar="LETTERS", help="Such as 'a b gb ẹ'. By default, that of the corpus's settings.")
]
LowerCase = Annotated[bool, typer.Option("--lower-case", help="Put the text in lower case first.")]
LeaveOutRare = Annotated[bool, typer.Option("--leave-out-rare", help="Leave out words with a rare letter.")]
KeepPunctuation = Annotated[bool, typer.Option("--keep-punctuation", help="Give a CTC vocabulary punctuation too.")]
_MOST_ADDED = 60
_MOST_SUSPECTS = 30


def add_letters(
    paths: Paths,
    tokenizer: TokenizerSource,
    output: Output = None,
    option: Options = None,
    family: Family = None,
    alphabet: Letters = None,
    lower_case: LowerCase = False,
    leave_out_rare: LeaveOutRare = False,
    keep_punctuation: KeepPunctuation = False,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Add the letters that a tokenizer lacks, keeping every old id.

    \b
    Example:
      token-inspector add-letters fieldwork -t google-t5/t5-small -o t5-navajo
    """
    _check_output(output)
    old = inspector.load_tokenizer(tokenizer, family, **parsed_options(option))
    warn(old.warnings)
    mended = inspector.add_letters(
        _read(paths, input_format, tier, encoding),
        old,
        alphabet=_alphabet(alphabet, paths),
        lower_case=lower_case,
        leave_out_rare=leave_out_rare,
        keep_punctuation=keep_punctuation,
    )
    _finish(mended, output, json)


def build_ctc(
    paths: Paths,
    output: Output = None,
    tokenizer: Before = None,
    alphabet: Letters = None,
    lower_case: LowerCase = False,
    leave_out_rare: LeaveOutRare = False,
    keep_punctuation: KeepPunctuation = False,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Build a CTC vocabulary from a corpus and its alphabet.

    \b
    Example:
      token-inspector build-ctc fieldwork --alphabet 'gb kp' --lower-case -o yoruba-ctc
    """
    _check_output(output)
    mended = inspector.build_ctc_vocabulary(
        _read(paths, input_format, tier, encoding),
        alphabet=_alphabet(alphabet, paths),
        before=tokenizer,
        lower_case=lower_case,
        leave_out_rare=leave_out_rare,
        keep_punctuation=keep_punctuation,
    )
    _finish(mended, output, json)


def train_sentencepiece(
    paths: Paths,
    output: Output = None,
    tokenizer: Before = None,
    size: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The number of pieces. By default it suits the text.")
    ] = None,
    alphabet: Letters = None,
    lower_case: LowerCase = False,
    leave_out_rare: LeaveOutRare = False,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Train a SentencePiece model that keeps the marks.

    \b
    Example:
      token-inspector train-sentencepiece fieldwork --size 500 -o yoruba-pieces
    """
    _check_output(output)
    mended = inspector.train_sentencepiece(
        _read(paths, input_format, tier, encoding),
        size=size,
        alphabet=_alphabet(alphabet, paths),
        before=tokenizer,
        lower_case=lower_case,
        leave_out_rare=leave_out_rare,
    )
    _finish(mended, output, json)


def _check_output(output: Path | None) -> None:
    """Before the work, which may take minutes."""
    from inspector.backend.base.files import writing_to
    from inspector.backend.base.new_folder import check_free

    if output:
        with writing_to(output):
            check_free(output.resolve(), output)


def _read(paths: list[Path], format: str | None, tier: list[str] | None, encoding: str | None) -> "TrainingText":
    from inspector.backend.storage.reading_choice import ReadingChoice

    return read_utterances(paths, ReadingChoice.of(format, tier, encoding))


def _alphabet(given: str | None, paths: list[Path]) -> str:
    from inspector.backend.mending.sources import corpus_alphabet

    return corpus_alphabet(path for path in paths if path != Path("-")) if given is None else given


def _finish(mended: "Mended", output: Path | None, json: bool) -> None:
    from inspector.backend.text.characters import visible, without_isolates
    from inspector.backend.text.wording import listed

    if output:
        mended.save(output)
    if json:
        say_json(mended.to_dict() | {"folder": output and str(output)})
        return
    say(mended.headline)
    if mended.added and mended.way != "sentencepiece":
        say(f"New: {listed(map(visible, mended.added), most=_MOST_ADDED)}")
    say(f"\n{mended.test_line}")
    say_table(["", "Before" if mended.before else "", "After"], mended.figures())
    if suspects := mended.suspects[:_MOST_SUSPECTS]:
        say(f"\nLikely typos ({len(suspects)} of {len(mended.suspects)})")
        say_table(["Letter", "Count", "Example", "Why"], [(*each[:3], each.reason) for each in suspects])
    saved = f"Saved in {output}." if output else "Nothing was saved. Name a new folder with -o."
    say(without_isolates("\n".join(["", *mended.notes, mended.training, saved])))
