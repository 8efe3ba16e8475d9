"""Where words begin and end. Afterwards every segment's words add up to its text."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
import regex
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from inspector.backend.text.characters import GRAPHEME, UNSPACED, grapheme_edges
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.byte_alignment import Spelling, squeezed, without_markers
from inspector.backend.transcript.build.draft import Draft, Rows, Word
from inspector.backend.transcript.tiers import Mask

OPENING_MARK = regex.compile(r"[\p{Ps}\p{Pi}¿¡]")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_LONGEST_WORD = 200  # characters; more would be of no use to select, to play or to type over
_LONGEST_PHRASE = 40
_PHRASE_ENDS = "。、།។။"


def letters(text: str) -> str:
    """A text's letters, marks and digits in lower case: what stays the same however it is cut and punctuated."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFD", text.casefold()))


def join_words(words: Iterable[str]) -> str:
    """Words with a space between them, except where both belong to a script that has none."""
    parts: list[str] = []
    for word in filter(None, map(str.strip, words)):
        if parts and not (UNSPACED.match(parts[-1][-1]) and UNSPACED.match(word[0])):
            parts.append(" ")
        parts.append(word)
    return "".join(parts)


def words_in(text: str) -> list[str]:
    """A text cut at its spaces. A very long stretch of a script without them is cut too, into phrases."""
    words = text.split()
    if len(text) <= _LONGEST_WORD:
        return words
    return [part for word in words for part in (_phrases(word) if len(word) > _LONGEST_WORD else [word])]


def _phrases(text: str) -> list[str]:
    """Cut after each full stop or comma, and wherever a phrase has grown too long."""
    if not UNSPACED.search(text):
        return [text]
    cuts = [0]
    for place in grapheme_edges(text)[1:-1]:
        is_due = text[place - 1] in _PHRASE_ENDS or place - cuts[-1] >= _LONGEST_PHRASE
        if is_due and text[place].isalpha() and UNSPACED.match(text[place - 1]) and UNSPACED.match(text[place]):
            cuts.append(place)
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def tidy_words(draft: Draft) -> None:
    """Join the pieces that Whisper split off, take out markers and outer spaces, and drop what is then empty."""
    texts = [without_markers(text) for text in draft.word_texts]
    if draft.words_lead_with_spaces:
        _join_pieces(draft, texts)
    draft.word_texts.clear()
    texts = [text.strip() for text in texts]
    kept = np.array([bool(text) for text in texts], bool)[draft.words.label]
    draft.words.label = draft.word_texts.numbers(texts)[draft.words.label]
    if not kept.all():
        draft.words = draft.words.take(kept)


def _continues_word(words: Rows, texts: list[str]) -> Mask:
    """For each of Whisper's words, whether it is only a further piece of the one before."""

    def for_each_word(by_text: Iterable[object]) -> Mask:
        return np.fromiter(map(bool, by_text), bool, len(texts))[words.label]

    no_space_before = for_each_word(text[:1].strip() for text in texts)
    no_space_after = for_each_word(text[-1:].strip() for text in texts)
    is_unspaced_script = for_each_word(UNSPACED.search(text) for text in texts)
    is_closing_mark = for_each_word(not letters(text) and not OPENING_MARK.match(text) for text in texts)
    # Below, `[1:]` is each word and `[:-1]` the one before it.
    touches = no_space_before[1:] & no_space_after[:-1] & (words.parent[1:] == words.parent[:-1])
    needs_space = ~(is_unspaced_script[1:] | is_unspaced_script[:-1])
    continues = np.zeros(len(words), bool)
    continues[1:] = touches & (needs_space | is_closing_mark[1:])
    return continues


def _join_pieces(draft: Draft, texts: list[str]) -> None:
    """Make one word of each run of pieces. The texts of the new words are added to `texts`."""
    words = draft.words
    continues = _continues_word(words, texts)
    if not continues.any():
        return
    first = np.flatnonzero(~continues)
    last = np.append(first[1:], len(words)) - 1
    joined = words.take(first)
    joined.end = words.end[last]
    # The file scores the pieces and not the word, and a word is only as sure as its weakest piece.
    joined.confidence = np.fmin.reduceat(words.confidence, first)
    joined.pieced = last > first
    several = np.flatnonzero(joined.pieced)
    spans = zip(first[several].tolist(), last[several].tolist(), strict=True)
    joined.label[several] = len(texts) + np.arange(len(several))
    for first_piece, last_piece in spans:
        pieces = words.label[first_piece : last_piece + 1].tolist()
        texts.append("".join([texts[label] for label in pieces]))
    draft.words = joined


def complete_words(draft: Draft, texts: list[str], tokens: Spelling) -> Spelling:
    """Give words to the segments that have none, and mend those whose words do not add up to their text.

    Returns the spelling of the words as they then are.
    """
    words = draft.words
    labels = list(draft.word_texts)
    spelling = Spelling(words, [squeezed(label) for label in labels], len(texts))
    edges = spelling.row_edges.tolist()
    spelt = spelling.by_segment()
    redone = [segment for segment, text in enumerate(texts) if squeezed(text) != spelt[segment]]
    if not redone:
        return spelling
    new: list[Word] = []
    counts = []
    different = 0
    for segment in redone:
        rows = range(edges[segment], edges[segment + 1])
        text = texts[segment]
        before = len(new)
        given = [_word_at(words, labels, row) for row in rows]
        if not given:
            new += map(Word, _cut(text, tokens, segment))
        elif "".join(text.split()) == "".join(part for word in given for part in word.text.split()):
            new += given  # only a space outside ASCII differs, such as the French one before a question mark
        elif letters(text) == letters("".join(word.text for word in given)) != "":
            new += _respelt(given, text)
        else:
            new += carry_over(given, text)
            different += 1
        counts.append(len(new) - before)
    added = Rows.of(new, draft.word_texts.numbers(word.text for word in new), np.array(redone, np.int32).repeat(counts))
    draft.words = Rows.joined([words.take(~np.isin(words.parent, redone)), added]).by_parent()
    if different:
        draft.warn(
            f"In {counted(different, 'segment')} the list of words differs from the text. "
            "The text was kept, with the times of the words that match it."
        )
    return Spelling(draft.words, [squeezed(text) for text in draft.word_texts], len(texts))


def _word_at(words: Rows, labels: list[str], row: int) -> Word:
    text = labels[words.label[row]]
    return Word(text, words.start[row], words.end[row], words.confidence[row], estimated=words.estimated[row])


def _cut(text: str, tokens: Spelling, segment: int) -> list[str]:
    """A segment's words, cut at spaces and, in a script without them, wherever a token ends a grapheme."""
    first, last = tokens.row_edges[segment : segment + 2]
    if first == last or not UNSPACED.search(text):
        return words_in(text)
    token_edges = tokens.edges[first : last + 1] - tokens.edges[first]
    return list(cut_unspaced(text, set(token_edges.tolist())))


def cut_unspaced(text: str, token_edges: Collection[int]) -> Iterator[str]:
    """A text's words. `token_edges` are where its tokens meet, counted in bytes without the spaces."""
    place = 0
    for phrase in text.split():
        word = ""
        for grapheme in GRAPHEME.findall(phrase):
            may_start = bool(letters(grapheme) or OPENING_MARK.match(grapheme)) and bool(letters(word))
            if may_start and place in token_edges and (UNSPACED.match(grapheme) or UNSPACED.match(word[-1])):
                yield word
                word = ""
            word += grapheme
            place += len(grapheme.encode())
        yield word


def _respelt(given: Sequence[Word], text: str) -> list[Word]:
    """The file's words, with the case and punctuation that the text has around their letters."""
    lettered = [word for word in given if letters(word.text)]
    places = [at for at, character in enumerate(text) for _ in letters(character)]
    cuts = [0]
    for count in accumulate(len(letters(word.text)) for word in lettered[:-1]):
        gap_start = places[count - 1] + 1
        next_letter = places[count]
        space = text.rfind(" ", gap_start, next_letter)
        cuts.append(next_letter if space < 0 else space)
    spans = pairwise([*cuts, len(text)])
    words = [replace(word, text=text[start:end].strip()) for word, (start, end) in zip(lettered, spans, strict=True)]
    return [word for word in words if word.text]


def carry_over(given: Sequence[Word], text: str) -> list[Word]:
    """The words of the text, each with the times of a given word that has the same letters."""
    words = [Word(part) for part in text.split()]
    given_letters = [letters(word.text) for word in given]
    text_letters = [letters(word.text) for word in words]
    for old, new, size in Levenshtein.editops(given_letters, text_letters).as_matching_blocks():
        for source, word in zip(given[old : old + size], words[new : new + size], strict=True):
            word.start = source.start
            word.end = source.end
            word.confidence = source.confidence
            word.estimated = source.estimated
    return words
