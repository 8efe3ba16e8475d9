"""The segments and words of the tiers that were chosen as the speech."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from inspector.backend.formats.exchange.source_tier import Item
from inspector.backend.formats.exchange.tier_kinds import Kind
from inspector.backend.formats.exchange.tier_tree import Node
from inspector.backend.transcript.build.draft import Segment, Word
from inspector.backend.transcript.build.segments import in_time_order, share_words
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.pause_labels import is_pause
from inspector.backend.transcript.tier_names import SpeechName, speech_name, split_owner

_MOST_TIMING_TIERS = 8  # that are tried for the times of one tier's words


@dataclass
class Voice:
    """One speaker's tiers. At least one of the two is there."""

    utterances: Node | None = None
    words: Node | None = None

    @property
    def tiers(self) -> list[Node]:
        return [node for node in (self.utterances, self.words) if node]

    @property
    def is_ours(self) -> bool:
        """Whether both tiers are named as in our exports, which label no pauses."""
        return len(self.tiers) == 2 and all(speech_name(node.name) for node in self.tiers)


def voices_of(chosen: list[Node]) -> list[Voice]:
    """The chosen tiers by speaker. Words join the utterances that are named to match, or that spell the same."""
    names = {speech_name(node.name) for node in chosen}
    voices = [Voice(utterances=node) for node in chosen if not _holds_words(node, names)]
    by_owner = {name.owner: voice for voice in voices if (name := speech_name(voice.tiers[0].name))}
    words = [node for node in chosen if _holds_words(node, names)]
    by_spelling = {voice.tiers[0].spelling: voice for voice in voices} if words else {}
    for node in words:
        name = speech_name(node.name)
        voice = (by_owner.get(name.owner) if name else None) or by_spelling.get(node.spelling)
        if voice and voice.words is None:
            voice.words = node
        else:
            voices.append(Voice(words=node))
    places = {node: place for place, node in enumerate(chosen)}
    return sorted(voices, key=lambda voice: min(places[node] for node in voice.tiers))


def _holds_words(node: Node, chosen_names: set[SpeechName | None]) -> bool:
    if name := speech_name(node.name):
        if name.role == "utterances":
            return False
        return not node.holds_phrases or SpeechName(name.owner, "utterances") in chosen_names
    return node.kind is Kind.WORDS or _is_cut_into_words(node)


def _is_cut_into_words(node: Node) -> bool:
    """Whether a dependent tier cuts the items of one above it into single words."""
    if node.anchor.parent is None or node.holds_phrases or node.holds_ids:
        return False
    return node.kind is Kind.WORDS or len(node.tier.items) > len(node.anchor.parent.tier.items)


def speakers_of(voices: list[Voice]) -> list[str | None]:
    """Who each voice is. A tier's name stands for its speaker where nothing else tells the voices apart."""
    stated = [next(filter(None, (node.speaker for node in voice.tiers)), None) for voice in voices]
    is_overlap = [bool(split_owner(voice.tiers[0].name)[1]) for voice in voices]
    speaker_uses = Counter(speaker for speaker, overlaps in zip(stated, is_overlap, strict=True) if not overlaps)
    owner_uses = Counter(voice.tiers[0].owner for voice in voices)
    roles = {name.partition("@")[0] for voice in voices if "@" in (name := voice.tiers[0].name)}
    found = []
    for voice, speaker in zip(voices, stated, strict=True):
        node = voice.tiers[0]
        if len(voices) == 1 or speech_name(node.name) or (speaker and speaker_uses[speaker] == 1):
            found.append(speaker)
        elif node.name in roles:  # beside `tx@Cy`, a plain `tx` is nobody's
            found.append(None)
        elif node.owner and owner_uses[node.owner] == 1:
            found.append(split_owner(node.owner)[0])
        else:
            found.append(split_owner(node.name)[0])
    return found


def segments_of(voice: Voice, speaker: str | None) -> list[Segment]:
    """One speaker's segments, with the words that any tier gives times for."""
    segments = _utterances(voice.utterances, voice.is_ours) if voice.utterances else []
    if voice.words and voice.utterances:
        segments = share_words(segments, _words_beside(voice.words, segments))
    elif voice.words:
        segments = _sentences_of(voice.words)
    elif voice.utterances:
        for node in islice(_timing_tiers(voice.utterances), _MOST_TIMING_TIERS):
            _time_words_by(node, segments)
    for segment in segments:
        segment.speaker = speaker
        if not segment.words and len((segment.text or "").split()) == 1:  # a tier of words or phones under another name
            segment.words = [Word(segment.text or "", segment.start, segment.end, estimated=segment.estimated)]
    return segments


def _utterances(node: Node, with_pauses: bool) -> list[Segment]:
    items = [item for item in node.tier.items if item.text.strip()] if with_pauses else node.spoken
    return in_time_order(
        Segment(each.text, each.start, each.end, estimated=each.estimated) for each in _timed(node, items)
    )


def _timed(node: Node, items: list[Item]) -> list[Item]:
    """A tier's items. Those tied one to one to a timed annotation have its very times, which are no estimate."""
    if node.anchor is node:
        return items
    return [item._replace(estimated=item.start not in node.anchor.stated_starts) for item in items]


def _words(items: list[Item]) -> list[Word]:
    ordered = sorted(items, key=lambda each: each.start or 0)
    return [Word(each.text, each.start, each.end, estimated=each.estimated) for each in ordered]


def _words_beside(node: Node, segments: list[Segment]) -> list[Word]:
    """A tier's words. What looks like a pause is a word if the utterance around it has that word too."""
    starts = [segment.start or 0 for segment in segments]
    written: dict[int, set[str]] = {}

    def is_written(item: Item) -> bool:
        at = bisect_right(starts, item.start or 0) - 1
        if at < 0 or (segments[at].end or 0) <= (item.start or 0):
            return False
        if at not in written:
            written[at] = {letters(part) or part for part in (segments[at].text or "").split()}
        return (letters(item.text) or item.text) in written[at]

    return _words(
        [item for item in node.tier.items if item.text.strip() and (not is_pause(item.text) or is_written(item))]
    )


def _sentences_of(node: Node) -> list[Segment]:
    """Segments for a tier of words: the annotations that it cuts up, or else the stretches between pauses."""
    words = _words(_timed(node, node.spoken))
    frame = next((each for each in node.anchor.ancestors() if not _is_cut_into_words(each)), None)
    if frame is None:
        return share_words([], words)
    items = _timed(frame, frame.tier.items)
    segments = in_time_order(Segment(None, each.start, each.end, estimated=each.estimated) for each in items)
    return [segment for segment in share_words(segments, words) if segment.words]


def _timing_tiers(node: Node) -> Iterator[Node]:
    """The timed tiers that may hold a tier's words: its children, and those of the ids that it hangs under."""
    related = dict.fromkeys([*node.children, *node.anchor.children])
    fitting = [each for each in related if each.tier.aligned and each.spoken]
    yield from sorted(fitting, key=lambda each: each.kind is not Kind.WORDS)


def _time_words_by(node: Node, segments: list[Segment]) -> None:
    """Give a dependent tier's times to each segment whose words it repeats, punctuation apart."""
    timed = _words_beside(node, segments)
    starts = [word.start or 0 for word in timed]
    for segment in segments:
        if segment.words:
            continue
        texts = (segment.text or "").split()
        first = bisect_left(starts, segment.start or 0)
        words = timed[first : first + len(texts)]
        if [letters(word.text) for word in words] != list(map(letters, texts)):
            last = min(bisect_left(starts, segment.end or 0), first + len(segment.text or ""))
            words = [word for word in timed[first:last] if letters(word.text)]
            is_words = node.kind is Kind.WORDS or len(words) == len([text for text in texts if letters(text)])
            texts = _cut_like(segment.text or "", words) if is_words else []
        if texts:
            pairs = zip(texts, words, strict=True)
            segment.words = [Word(text, word.start, word.end, estimated=word.estimated) for text, word in pairs]


def _cut_like(text: str, words: list[Word]) -> list[str]:
    """The text cut into these words, each with the marks that follow it, or nothing if they spell another text."""
    spellings = [letters(word.text) for word in words]
    if not words or "".join(spellings) != letters(text):
        return []
    letters_so_far = list(accumulate(len(letters(character)) for character in text))
    cuts = [0]
    for count in accumulate(map(len, spellings[:-1])):
        last_letter = bisect_left(letters_so_far, count)
        next_letter = bisect_right(letters_so_far, count)
        space = text.rfind(" ", last_letter, next_letter)  # a quotation mark after it opens the next word
        cuts.append(next_letter if space < 0 else space)
    texts = [text[start:end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
    return texts if all(texts) else []
