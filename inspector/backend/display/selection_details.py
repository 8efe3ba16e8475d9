"""What there is to say about a selection."""

import math

from inspector.backend.text.characters import hex_bytes, is_right_to_left, is_whole, shared_characters, visible
from inspector.backend.text.facts import Fact, character_facts
from inspector.backend.text.wording import clock, counted, shortened
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import (
    ORIGINAL,
    SEGMENTS,
    TOKENS,
    WORDS,
    Selection,
    segments_of,
    text_of,
    tier_of,
    tokens_of,
    words_of,
)
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Tier, Timing, TokenKind

MOST_TOKENS = 200
_ORIGINS = {Timing.SOURCE: "from the file", Timing.ESTIMATED: "estimated", Timing.EDITED: "set by you"}
_WINDOW_SCORES = (
    ("Mean log prob.", "The mean logarithm of the tokens' probabilities. Whisper distrusts a window below −1."),
    ("No-speech prob.", "How likely Whisper thought it that nobody speaks here. It doubts a window above 0.6."),
    ("Compression", "How well the text compresses. Above 2.4 it is probably repeating itself."),
    ("Temperature", "Above 0, Whisper distrusted its first attempt and tried again with some randomness."),
)


def noun_of(selection: Selection) -> str:
    noun = "item" if isinstance(selection.tier, int) else selection.tier.removesuffix("s")
    noun = "recogniser's word" if selection.tier == ORIGINAL else noun
    return noun.capitalize() if len(selection.rows) == 1 else counted(len(selection.rows), noun)


def heading(transcript: Transcript, selection: Selection) -> str:
    shown = selection._replace(last=min(selection.last, selection.first + 30))
    if selection.tier == TOKENS:
        return shortened(" ".join(map(transcript.tokens.text, shown.rows)), 120)
    return shortened(visible(text_of(transcript, shown).replace("\n", " "), spaces=False), 120)


def time_text(tier: Tier, first: int, last: int) -> str:
    if Timing.NONE in (tier.timing[first], tier.timing[last]):
        return "none in the file"
    start, end = int(tier.start[first]), int(tier.end[last])
    origin = _ORIGINS[Timing(max(tier.timing[first], tier.timing[last]))]
    return f"{clock(start / SECOND, 3) if start == end else stretch_line(start, end)}, {origin}"


def one_line(transcript: Transcript, selection: Selection) -> str:
    """For a tooltip or the status bar. The isolates keep right-to-left text from rearranging the rest."""
    times = time_text(tier_of(transcript, selection.tier), selection.first, selection.last)
    return f"{noun_of(selection)} \u2068{shortened(heading(transcript, selection), 60)}\u2069 · time {times}"


def stretch_line(start: int, end: int) -> str:
    return f"{clock(start / SECOND, 3)} – {clock(end / SECOND, 3)} ({(end - start) / SECOND:.2f} s)"


def facts(transcript: Transcript, selection: Selection) -> list[Fact]:
    if selection.tier == ORIGINAL:
        first, *rest = facts(transcript.original, selection._replace(tier=WORDS))
        return [first._replace(label=noun_of(selection)), *rest]
    single = len(selection.rows) == 1
    tier = tier_of(transcript, selection.tier)
    about = _token_facts(transcript, selection.first) if single and selection.tier == TOKENS else []
    about.append(Fact("Time", time_text(tier, selection.first, selection.last)))
    if single and (confidence := _confidence(transcript, selection)):
        about.append(Fact("Confidence", confidence, "The recogniser's own probability, from 0 to 1."))
    segments = segments_of(transcript, selection)
    for label, find in (("Speaker", transcript.speaker), ("Recording", transcript.recording)) if segments else ():
        if name := find(segments[0]):
            about.append(Fact(label, name))
    if isinstance(selection.tier, int):
        about.append(Fact("Tier", transcript.tiers[selection.tier].name))
    sections = [Fact(noun_of(selection), parts=tuple(about))]
    word = words_of(transcript, selection)
    whole = Selection.of(WORDS, word[0]) if selection.tier == TOKENS and len(word) == 1 else selection
    if tokens := tokens_of(transcript, whole):
        shown = tokens[:MOST_TOKENS]
        shares = shared_characters([transcript.tokens.type(row).data or b"" for row in shown])
        rows = tuple(_token_row(transcript, row, share) for row, share in zip(shown, shares, strict=True))
        title = "Tokens" if whole is selection else "Tokens of its word"
        title += "" if transcript.has_own_tokens else " (not the recogniser's)"
        sections += (
            [Fact(title, parts=rows)] if whole is not selection or selection.tier != TOKENS or not single else []
        )
    if (
        selection.tier != SEGMENTS
        and len(selection.rows) <= MOST_TOKENS
        and (text := _characters(transcript, selection))
    ):
        sections.append(character_facts(text))
    if segments and (window := int(transcript.segments.window[segments[0]])) != NO_ROW:
        sections += _window_facts(transcript, window)
    return sections


def _token_facts(transcript: Transcript, row: int) -> list[Fact]:
    token = transcript.tokens.type(row)
    kind = token.kind.value.replace("_", " ")
    if token.fused:
        kind += ", fused from several tokens; the id is the first one's"
    elif token.data and not is_whole(token.data):
        kind += ", only part of a character"
    found = [
        Fact("Id", "none in the file" if token.id is None else str(token.id), "The number that the recogniser wrote."),
        Fact("Piece", visible(token.piece or "needs the tokenizer", False), "The token as its vocabulary spells it."),
        Fact("Kind", kind),
    ]
    if token.data and token.kind is TokenKind.TEXT:
        found.insert(
            2, Fact("Bytes", hex_bytes(token.data), "Its text in UTF-8, where a character takes 1 to 4 bytes.")
        )
    return found


def _token_row(transcript: Transcript, row: int, share: str) -> Fact:
    token = transcript.tokens.type(row)
    confidence = float(transcript.tokens.confidence[row])
    parts = [share] * bool(share) + ([] if math.isnan(confidence) else [f"{confidence:.0%} sure"])
    parts += [] if token.id is None else [f"id {token.id}"]
    if token.kind is TokenKind.TEXT:
        parts += [f"bytes {hex_bytes(token.data)}"] if token.data else []
        parts += [f"listed as \u2068{visible(token.piece)}\u2069"] if token.piece else []
    else:
        parts.append(token.kind.value.replace("_", " "))
    if transcript.tokens.word[row] == NO_ROW != transcript.original.tokens.word[row]:
        parts.insert(0, "corrected")
    text = transcript.tokens.text(row)
    text = text.replace("␣", "␣ ") if is_right_to_left(text) else text  # or it looks like one more joined letter
    return Fact(text, " · ".join(parts), link=Selection.of(TOKENS, row), is_glyph=True)


def _confidence(transcript: Transcript, selection: Selection) -> str:
    row = selection.first
    own = float(tier_of(transcript, selection.tier).confidence[row])
    if selection.tier != WORDS:
        return "" if math.isnan(own) else f"{own:.2f}"
    heard = transcript.words.row_id[row]  # the recogniser's column is not made again after each edit
    if heard == NO_ROW or math.isnan(certainty := float(transcript.original.certainty[heard])):
        return ""
    origin = (
        " (its weakest token)" if math.isnan(own) else " (its weakest piece)" if transcript.words.pieced[row] else ""
    )
    return f"{certainty:.2f}{origin}" + (", unsure" if transcript.unsure[row] else "")


def _characters(transcript: Transcript, selection: Selection) -> str:
    """A token that is part of a character brings in its neighbours, so that the character can be named."""
    if selection.tier != TOKENS:
        return text_of(transcript, selection)
    tokens = transcript.tokens
    for before, after in sorted(((a, b) for a in range(4) for b in range(4)), key=sum):
        rows = range(max(selection.first - before, 0), min(selection.last + after + 1, len(tokens)))
        if is_whole(data := b"".join(tokens.type(row).data or b"" for row in rows)):
            return data.decode()
    return ""


def _window_facts(transcript: Transcript, window: int) -> list[Fact]:
    windows = transcript.windows
    rows = []
    if seconds := windows.seconds(window):
        rows.append(Fact("Starts", f"{clock(seconds[0], 3)}, {_ORIGINS[Timing(windows.timing[window])]}"))
    for (label, explanation), score in zip(_WINDOW_SCORES, windows.scores_of(window), strict=True):
        rows += [] if score is None else [Fact(label, f"{score:.3g}", explanation)]
    explanation = "Whisper hears up to 30 seconds at a time. These scores belong to that whole stretch."
    return [Fact("Whisper's window", help=explanation, parts=tuple(rows))] if rows else []
