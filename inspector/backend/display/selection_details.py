"""What there is to say about a selection."""

import math
from itertools import product

from inspector.backend.display.weighed import weakest_token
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
    """What is selected, such as `Word` or `3 segments`."""
    if isinstance(selection.tier, int):
        noun = "item"
    elif selection.tier == ORIGINAL:
        noun = "recogniser's word"
    else:
        noun = selection.tier.removesuffix("s")
    return noun.capitalize() if len(selection.rows) == 1 else counted(len(selection.rows), noun)


def heading(transcript: Transcript, selection: Selection) -> str:
    """The start of a selection's text, with every character made visible."""
    shown = selection._replace(last=min(selection.last, selection.first + 30))
    if selection.tier == TOKENS:
        return shortened(" ".join(map(transcript.tokens.text, shown.rows)), 120)
    start = text_of(transcript, shown)[:121]
    return shortened(visible(start.replace("\n", " "), spaces=False), 120)


def time_text(tier: Tier, first: int, last: int) -> str:
    """When some rows of a tier start and end, and where those times come from."""
    if Timing.NONE in (tier.timing[first], tier.timing[last]):
        return "none in the file"
    start = int(tier.start[first])
    end = int(tier.end[last])
    origin = _ORIGINS[Timing(max(tier.timing[first], tier.timing[last]))]
    return f"{clock(start / SECOND, 3) if start == end else stretch_line(start, end)}, {origin}"


def one_line(transcript: Transcript, selection: Selection) -> str:
    """A selection in a line, for a tooltip or the status bar. Isolates keep right-to-left text in its place."""
    times = time_text(tier_of(transcript, selection.tier), selection.first, selection.last)
    line = f"{noun_of(selection)} \u2068{shortened(heading(transcript, selection), 60)}\u2069 · time {times}"
    if selection.tier == TOKENS and len(selection.rows) == 1:
        confidence = float(transcript.tokens.confidence[selection.first])
        line += "" if math.isnan(confidence) else f" · {confidence:.0%} sure"
    return line


def stretch_line(start: int, end: int) -> str:
    """Such as `0:01.000 – 0:02.500 (1.50 s)`."""
    return f"{clock(start / SECOND, 3)} – {clock(end / SECOND, 3)} ({(end - start) / SECOND:.2f} s)"


def facts(transcript: Transcript, selection: Selection) -> list[Fact]:
    """The sections of the Details pane. The first is always about the selection itself."""
    if selection.tier == ORIGINAL:
        first, *rest = facts(transcript.original, selection._replace(tier=WORDS))
        return [first._replace(label=noun_of(selection)), *rest]
    sections = [_about(transcript, selection), *_tokens_section(transcript, selection)]
    is_short = selection.tier != SEGMENTS and len(selection.rows) <= MOST_TOKENS
    if is_short and (text := _characters(transcript, selection)):
        sections.append(character_facts(text))
    segments = segments_of(transcript, selection)
    if segments and (window := int(transcript.segments.window[segments[0]])) != NO_ROW:
        sections += _window_facts(transcript, window)
    return sections


def _about(transcript: Transcript, selection: Selection) -> Fact:
    is_single = len(selection.rows) == 1
    about = []
    if is_single and selection.tier == TOKENS:
        about += _token_facts(transcript, selection.first)
    about.append(Fact("Time", time_text(tier_of(transcript, selection.tier), selection.first, selection.last)))
    if is_single and (confidence := _confidence(transcript, selection)):
        about.append(Fact("Confidence", confidence, "The recogniser's own probability, from 0 to 1."))
    if segments := segments_of(transcript, selection):
        if speaker := transcript.speaker(segments[0]):
            about.append(Fact("Speaker", speaker))
        if recording := transcript.recording(segments[0]):
            about.append(Fact("Recording", recording))
    if isinstance(selection.tier, int):
        about.append(Fact("Tier", transcript.tiers[selection.tier].name))
    return Fact(noun_of(selection), parts=tuple(about))


def _tokens_section(transcript: Transcript, selection: Selection) -> list[Fact]:
    """The tokens of a selection or, for tokens of one word, all of that word's."""
    title = "Tokens"
    if selection.tier == TOKENS:
        words = words_of(transcript, selection)
        if len(words) == 1:
            selection = Selection.of(WORDS, words[0])
            title = "Tokens of its word"
        elif len(selection.rows) == 1:
            return []  # the first section has said it all
    shown = tokens_of(transcript, selection)[:MOST_TOKENS]
    if not shown:
        return []
    if not transcript.has_own_tokens:
        title += " (not the recogniser's)"
    shares = shared_characters([transcript.tokens.type(row).data or b"" for row in shown])
    rows = tuple(_token_row(transcript, row, share) for row, share in zip(shown, shares, strict=True))
    return [Fact(title, parts=rows)]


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
    ]
    if token.data and token.kind is TokenKind.TEXT:
        found.append(Fact("Bytes", hex_bytes(token.data), "Its text in UTF-8, where a character takes 1 to 4 bytes."))
    found.append(Fact("Kind", kind))
    return found


def _token_row(transcript: Transcript, row: int, share: str) -> Fact:
    """One token in a list. `share` names the character that it writes a part of, if any."""
    token = transcript.tokens.type(row)
    confidence = float(transcript.tokens.confidence[row])
    parts = []
    if transcript.tokens.word[row] == NO_ROW and transcript.original.tokens.word[row] != NO_ROW:
        parts.append("corrected")
    if share:
        parts.append(share)
    if not math.isnan(confidence):
        parts.append(f"{confidence:.0%} sure")
    if token.id is not None:
        parts.append(f"id {token.id}")
    if token.kind is TokenKind.TEXT:
        if token.data:
            parts.append(f"bytes {hex_bytes(token.data)}")
        if token.piece:
            parts.append(f"listed as \u2068{visible(token.piece)}\u2069")
    else:
        parts.append(token.kind.value.replace("_", " "))
    text = transcript.tokens.text(row)
    if is_right_to_left(text):
        text = text.replace("␣", "␣ ")  # or it looks like one more joined letter
    return Fact(text, " · ".join(parts), link=Selection.of(TOKENS, row), is_glyph=True)


def _confidence(transcript: Transcript, selection: Selection) -> str:
    """One item's confidence and what it was taken from, or nothing if it has none."""
    row = selection.first
    own = float(tier_of(transcript, selection.tier).confidence[row])
    if selection.tier != WORDS:
        return "" if math.isnan(own) else f"{own:.2f}"
    heard = transcript.words.row_id[row]  # the recogniser's column is not made again after each edit
    if heard == NO_ROW or math.isnan(certainty := float(transcript.original.certainty[heard])):
        return ""
    text = f"{certainty:.2f}"
    if math.isnan(own):
        is_by_tokens = weakest_token(transcript.original, heard) is not None
        text += " (its weakest token)" if is_by_tokens else " (by the other readings)"
    elif transcript.words.pieced[row]:
        text += " (its weakest piece)"
    if transcript.unsure[row]:
        text += ", unsure"
    return text


def _characters(transcript: Transcript, selection: Selection) -> str:
    """A selection's text. A token that is part of a character brings in its neighbours, so that it can be named."""
    if selection.tier != TOKENS:
        return text_of(transcript, selection)
    tokens = transcript.tokens
    for before, after in sorted(product(range(4), repeat=2), key=sum):  # a character has up to four bytes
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
        if score is not None:
            rows.append(Fact(label, f"{score:.3g}", explanation))
    explanation = "Whisper hears up to 30 seconds at a time. These scores belong to that whole stretch."
    return [Fact("Whisper's window", help=explanation, parts=tuple(rows))] if rows else []
