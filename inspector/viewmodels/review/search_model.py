"""Search results in the open transcript: places where a text or a token occurs."""

import numpy as np
from PySide6.QtCore import Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections import tier_search
from inspector.backend.corrections.document import Outcome
from inspector.backend.corrections.edits import replace
from inspector.backend.corrections.entries import Change
from inspector.backend.corrections.tier_search import ROW, SPEECH, START, TIER, TextTier, TierHits
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript import search
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.selection import TOKENS, Selection, tier_of
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import Column, TableModel, Tone
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState

TIME_COLUMN, TEXT_COLUMN, TIER_COLUMN = range(3)
_FEW_SEGMENTS = 50
_FEW_CHARACTERS = 10_000


class SearchModel(TableModel):
    """The matches of the current search, kept up to date through edits, and their replacement."""

    status_changed = Signal(str)
    tiers_changed = Signal()

    def __init__(self, review: ReviewState, editor: Editor, jobs: Jobs) -> None:
        super().__init__(parent=review)
        self.columns = [Column(self.tr("Time"), numeric=True), Column(self.tr("Text")), Column(self.tr("Tier"))]
        self._review = review
        self._jobs = jobs
        self.query = TextQuery("")
        self.only_speech = False
        self._tiers = [SPEECH]  # all that the transcript has, in the order in which they are searched
        self._hits: TierHits = np.zeros((0, 4), np.int64)
        self._tokens: list[int] = []  # the uses of an id, when those are listed instead
        self._editor = editor
        self._after = (0, 0, 0)  # the segment, the tier and the place in its text that stepping goes on from
        self._is_valid = False  # the query has been run, and did not fail
        self._is_replacing_one = False
        self.replacement: str | None = None  # while the user is replacing
        review.edited.connect(self._on_edited)
        review.about_to_open.connect(self._clear)
        review.opened.connect(self._on_opened)

    def size(self) -> int:
        return len(self._tokens) or len(self._hits)

    @property
    def has_other_tiers(self) -> bool:
        """Whether the transcript has text outside its speech."""
        return len(self._tiers) > 1

    @property
    def has_hits_in_other_tiers(self) -> bool:
        return bool(self._hits[:, TIER].any())

    def cell(self, row: int, column: int) -> str:
        if column == TEXT_COLUMN:
            return "".join(self.context(row))
        if column == TIER_COLUMN:
            return self._tier(row).name or ""
        item = self._item(row)
        seconds = tier_of(self._review.transcript, item.tier).seconds(item.first)
        return clock(seconds[0], 1) if seconds else str(self._place(row)[0] + 1)

    def tone(self, row: int, column: int) -> Tone:
        return None if column == TEXT_COLUMN else "muted"

    def context(self, row: int) -> tuple[str, str, str]:
        at, start, end = self._place(row)
        text = self._tier(row).text(self._review.transcript, at) if at >= 0 else ""
        return search.in_context(text, start, end)

    def preview(self, row: int) -> str | None:
        """What the match would become, or None if it would stay as it is."""
        if self.replacement is None or self._tokens or not self._tier(row).is_editable:
            return None
        segment, start, end = self._place(row)
        text = self._tier(row).text(self._review.transcript, segment)
        return replace.replacement_at(text, (start, end), self.query, self.replacement)

    def limit_to_speech(self, only_speech: bool) -> None:
        self.only_speech = only_speech
        self._clear()
        self._search_again()

    def set_replacement(self, text: str | None) -> None:
        self.replacement = text
        if self.size():
            self.dataChanged.emit(self.index(0, 1), self.index(self.size() - 1, 1))

    def replace(self, row: int) -> None:
        """Replace one match. The selection moves past what was put in its place."""
        template = self.replacement
        if template is None or not 0 <= row < len(self._hits):
            return
        tier = self._tier(row)
        if not tier.is_editable:
            self.status_changed.emit(self.tr("The tier “{}” cannot be changed here").format(tier.name))
            return
        new = self.preview(row)
        if new is None:
            self.status_changed.emit(self.tr("Left as it is, to keep its marks"))
            return
        segment, start, end, number = self._hits[row].tolist()
        self._after = segment, number, start + len(new)
        wanted = [replace.Substitution(segment, tier, start, end, new)]
        self._is_replacing_one = True
        self._editor.apply(self.tr("replace"), lambda now: replace.substituted(now, wanted)[0])
        self._is_replacing_one = False

    def replace_all(self) -> None:
        """Replace every match whose marks can be kept, as one step to undo."""
        transcript = self._review.transcript
        found = len(self._hits)
        editable = len(self._editable_hits())

        def done(result: tuple[Change, int]) -> None:
            change, count = result
            if transcript is not self._review.transcript:
                return
            if self._editor.apply(self.tr("replace all"), lambda _: change) or not count:
                self.status_changed.emit(self._replaced_line(count, editable - count, found - editable))

        if self.replacement is not None and found:
            arguments = transcript, self._hits, self.query, self.replacement, self._tiers
            activity = self.tr("Replacing")
            self._jobs.submit(Queue.SEARCH, "replace", replace.replace_hits, *arguments, done=done, activity=activity)

    def _replaced_line(self, replaced: int, left: int, read_only: int) -> str:
        line = self.tr("Replaced {}").format(counted(replaced, "match", "matches"))
        if left:
            line += self.tr(", and left {} to keep marks that you did not type").format(f"{left:,}")
        if read_only:
            line += " · " + self.tr("{} on tiers that cannot be changed here").format(f"{read_only:,}")
        return line

    def row_after(self, current: int, by: int) -> int:
        """An edit renews the list, so with no current row it goes on from where the last match was."""
        if current >= 0:
            return (current + by) % self.size()
        segment, number, start = self._after
        hits = self._editable_hits()
        earlier_in_text = (hits[:, TIER] == number) & (hits[:, START] < start)
        earlier_in_segment = (hits[:, ROW] == segment) & ((hits[:, TIER] < number) | earlier_in_text)
        before = np.count_nonzero((hits[:, ROW] < segment) | earlier_in_segment)
        return (int(before) + min(by, 0)) % self.size()

    def find(self, query: TextQuery) -> None:
        """Search in the background, and list the matches when they come."""
        if query != self.query:
            self._after = (0, 0, 0)
        self.query = query
        if not query.text or not self._review.file:
            self._clear()
            return
        texts = tier_search.texts_of(self._review.transcript, self._searched())
        find = tier_search.find_in_tiers
        self._jobs.submit(Queue.SEARCH, "find", find, texts, query, done=self._found, failed=self._failed)

    def list_uses(self, id: int, rows: list[int]) -> None:
        self.query = TextQuery("")
        self._clear()
        with self.resetting():
            self._tokens = rows
        self.status_changed.emit(self.tr("{} of token {}").format(counted(len(rows), "use"), id))

    def go_to(self, row: int) -> None:
        if not 0 <= row < self.size():
            return
        if not self._tokens and self._tier(row).is_editable:
            segment, start, _, number = self._hits[row].tolist()
            self._after = segment, number, start + 1
        self._review.jump_to(self._item(row))

    def _item(self, row: int) -> Selection:
        if self._tokens:
            return Selection.of(TOKENS, self._tokens[row])
        return self._tier(row).selection(self._review.transcript, *self._place(row))

    def _tier(self, row: int) -> TextTier:
        return SPEECH if self._tokens else self._tiers[int(self._hits[row, TIER])]

    def _place(self, row: int) -> tuple[int, int, int]:
        if self._tokens:
            return search.place_of_token(self._review.transcript, self._tokens[row])
        at, start, end, _ = self._hits[row].tolist()
        return at, start, end

    def _searched(self) -> list[TextTier]:
        return [SPEECH] if self.only_speech else self._tiers

    def _editable_hits(self) -> TierHits:
        """They come before the others."""
        is_editable = np.array([tier.is_editable for tier in self._tiers])
        return self._hits[: np.count_nonzero(is_editable[self._hits[:, TIER]])]

    def _present_tiers(self) -> list[TextTier]:
        """Of the source's own, those that the timeline shows."""
        if not self._review.file:
            return [SPEECH]
        transcript = self._review.transcript
        places = [lane.tier for lane in self._review.lanes.lanes if isinstance(lane.tier, int)]
        return [*tier_search.editable_tiers(transcript), *tier_search.source_tiers(transcript, places)]

    def _found(self, hits: TierHits) -> None:
        with self.resetting():
            self._hits = hits
            self._tokens = []
            self._is_valid = True
        self.status_changed.emit(counted(len(hits), "match", "matches") if len(hits) else self.tr("No matches"))

    def _failed(self, error: InspectorError) -> None:
        self._clear()
        self.status_changed.emit(str(error))

    def _on_edited(self, outcome: Outcome) -> None:
        """A few changed segments are searched here and now, so that the list never shows text that is gone."""
        old, new = outcome.splice.old_segments, outcome.splice.new_segments
        if self._tiers != self._present_tiers():
            self._clear()
            self._on_opened()
        elif self._tokens:
            self.dataChanged.emit(self.index(0, 0), self.index(self.size() - 1, 1))
        elif self.query.text and (self._is_much(new) or self._jobs.is_pending("find") or not self._is_valid):
            self._clear()
            self._search_again()
        elif self.query.text:
            self._found(self._with_segments_searched(old, new))

    def _is_much(self, rows: range) -> bool:
        """Whether these segments take too long to search at each key. Replacing one match needs the next at once."""
        if len(rows) > _FEW_SEGMENTS:
            return True
        tiers = [tier for tier in self._searched() if tier.is_editable]
        length = sum(len(tier.text(self._review.transcript, row)) for tier in tiers for row in rows)
        return length > _FEW_CHARACTERS and not self._is_replacing_one

    def _with_segments_searched(self, old: range, new: range) -> TierHits:
        """The hits, once the segments `new` have taken the place of `old`."""
        tiers = [tier for tier in self._searched() if tier.is_editable]
        found = tier_search.find_in_tiers(tier_search.texts_of(self._review.transcript, tiers, new), self.query)
        found[:, ROW] += new.start
        hits = self._editable_hits()
        later = hits[hits[:, ROW] >= old.stop]
        later[:, ROW] += len(new) - len(old)
        return np.concatenate((hits[hits[:, ROW] < old.start], found, later, self._hits[len(hits) :]))

    def _on_opened(self) -> None:
        self._tiers = self._present_tiers()
        self.tiers_changed.emit()
        self._search_again()

    def _search_again(self) -> None:
        self.find(self.query)

    def _clear(self) -> None:
        self._jobs.cancel("find", at_once=False)
        with self.resetting():
            self._hits = self._hits[:0]
            self._tokens = []
            self._is_valid = False
        self.status_changed.emit("")
