"""A CTC model's logits as a transcript, and the same logits again for a transcript that is open."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from inspector.backend.base.errors import InspectorError, TokenizerNeededError
from inspector.backend.base.files import fingerprint
from inspector.backend.ctc.blank import are_upside_down, find_blank
from inspector.backend.ctc.greedy import Decoded, decode
from inspector.backend.ctc.logits import Columns, Logits
from inspector.backend.ctc.width import fitting_widths, misfit
from inspector.backend.formats.engines.ctc_frames import frame_length, segments_of
from inspector.backend.formats.engines.logit_arrays import recordings_in
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import spec_of
from inspector.backend.transcript.alternatives import TokenAlternatives
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.model import TokenizerChoice

_LEAST_PROBABILITY = 0.001  # of a runner-up that is kept
_QUANTISED = (
    "{} holds quantised logits, whose scale is not in the file. Their text and times were read, but no probabilities. "
    "For those, multiply them by the model's scale and save them as floats."
)


def read(source: SourceFile, tokenizer: Tokenizer) -> Draft | None:
    """None if the file holds ids, or the logits of a model that has no blank."""
    seen = fingerprint(source.path)
    widths = fitting_widths(tokenizer)
    if not (recordings := recordings_in(source, widths)):
        return None
    frames = list(recordings.values())
    width = frames[0].width
    is_whisper = tokenizer.family == "whisper"
    if is_whisper and width > tokenizer.total_size // 2:  # its own reader tells its vocabularies apart
        return None
    columns = Columns.of(frames, tokenizer.total_size)
    blank = None if is_whisper else find_blank(tokenizer, columns.best, width)
    may_be_negated = width in widths and not (is_whisper or columns.are_posteriors)
    if may_be_negated and are_upside_down(tokenizer, columns.best, columns.worst, blank):
        raise InspectorError(
            f"The scores in {source.name} seem to be negated: the blank is never a frame's best, and mostly its worst. "
            "Multiply them by -1, and save them again."
        )
    if blank is None or blank >= width:
        wrong = misfit(source.name, width, tokenizer, None, int(columns.best.max(initial=0)))
        if wrong and wrong.is_wrong_tokenizer:
            raise TokenizerNeededError(f"{wrong.facts} They do not fit. Name the tokenizer of the model that wrote it.")
        return None
    warnings: list[str] = []
    count = len(frames[0]) if len(frames) == 1 else None
    logits = Logits(recordings, tokenizer, columns, blank, frame_length(source, tokenizer, count, warnings))
    decoded = {name: decode(logits, name) for name in recordings}
    draft = Draft.gather("ctc-frames", _segments(logits, decoded), duration=count and count * logits.frame_s)
    if columns.are_quantised:
        warnings.insert(0, _QUANTISED.format(source.name))
    else:
        draft.token_alternatives = _alternatives(logits, list(decoded.values()))
        if source.path.is_file():  # a pipe cannot be read again
            draft.logits = LogitsFile(source.path.absolute(), seen, spec_of(tokenizer), blank, logits.frame_s)
    if broken := sum(each.broken_frames for each in decoded.values()):
        warnings.append(f"The scores of {counted(broken, 'frame')} are NaN, so any speech there is missing.")
    problem = ""
    if wrong := misfit(source.name, width, tokenizer, blank, int(draft.token_ids().max(initial=0))):
        warnings.insert(0, f"{wrong.facts} {wrong.meaning}")
        problem = warnings[0] if wrong.is_wrong_tokenizer else ""
    draft.warnings = warnings
    draft.choice = TokenizerChoice(tokenizer.name, spec_of(tokenizer), "you chose it", problem=problem)
    return draft


def _segments(logits: Logits, decoded: dict[str | None, Decoded]) -> Iterator[Segment]:
    type_of = cache(logits.type_of)
    for recording, (runs, _, probabilities, _) in decoded.items():
        types = map(type_of, runs.id.tolist())
        start = (runs.first * logits.frame_s).tolist()
        end = (runs.stop * logits.frame_s).tolist()
        confidence = probabilities[:, 0].astype(float).round(6).tolist()
        if logits.columns.are_quantised:
            confidence = [None] * len(confidence)
        yield from segments_of(list(map(Token, types, start, end, confidence)), recording)


def _alternatives(logits: Logits, decoded: list[Decoded]) -> TokenAlternatives:
    ranked = np.concatenate([each.ranked for each in decoded])
    probabilities = np.concatenate([each.probabilities for each in decoded])
    is_piece = (ranked < logits.tokenizer.total_size) | (ranked == logits.blank)
    kept = np.where(is_piece & (probabilities >= _LEAST_PROBABILITY), ranked, ranked[:, :1])
    return TokenAlternatives.from_ids(kept, probabilities, ranked[:, 0], logits.type_of)


def open_logits(file: LogitsFile) -> Logits:
    """The logits behind a transcript. Raises `InspectorError` if its source is gone or has changed."""
    now = fingerprint(file.path)
    if now is None:
        raise InspectorError(f"The logits are in {file.path.name}, which cannot be found. Put it back, and reopen it.")
    if now != file.seen:
        raise InspectorError(f"{file.path.name} has changed since it was read, so its logits may not be this text's.")
    return _opened(file)


@lru_cache(maxsize=2)
def _opened(file: LogitsFile) -> Logits:
    tokenizer = file.tokenizer.load_unasked()
    recordings = recordings_in(SourceFile(file.path), fitting_widths(tokenizer))
    frames = list(recordings.values())
    if not frames or file.blank >= frames[0].width:
        raise InspectorError(f"The logits in {file.path.name} no longer fit {tokenizer.name}.")
    return Logits(recordings, tokenizer, Columns.of(frames, tokenizer.total_size), file.blank, file.frame_s)
