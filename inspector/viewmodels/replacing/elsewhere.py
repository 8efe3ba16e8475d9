"""Noticing which of the recogniser's words a correction has replaced, to offer their other places."""

from PySide6.QtCore import QObject

from inspector.backend.corpus.replacing.suggestions import suggested_rules
from inspector.backend.corrections.entries import Entry
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput


class Elsewhere(QObject):
    """Fills the offer when the user has finished typing in a segment. It changes nothing itself."""

    def __init__(self, review: ReviewState, editor: Editor, text_input: TextInput, offer: ProposalModel) -> None:
        super().__init__(review)
        self.offer = offer
        self._review = review
        self._text_input = text_input
        self._before: Entry | None = None  # the segment that is being typed in, as it was
        self._after: Entry | None = None  # and as the last key left it
        text_input.started.connect(self._on_started)
        text_input.ended.connect(self._on_ended)
        review.edited.connect(self._on_edited)
        review.about_to_open.connect(self._withdraw)
        editor.stepped.connect(self._on_stepped)

    def _typed_in(self) -> Entry | None:
        field = self._text_input.field
        return self._review.transcript.full_entry(field.row) if field and field.tier is None else None

    def _on_started(self) -> None:
        self._before = self._before or self._typed_in()

    def _on_edited(self) -> None:
        if self._text_input.field:
            self._after = self._typed_in()

    def _on_ended(self) -> None:
        before = self._before
        after = self._after
        self._before = None
        self._after = None
        if not (before and after):
            return
        if rules := suggested_rules(before, after):
            kept = self.offer.rules if self.offer.ticked else ()  # the user is working through those
            self.offer.look_for(list(dict.fromkeys([*kept, *rules])))
        else:
            self.offer.renew()

    def _on_stepped(self) -> None:
        """The correction that gave the offer may have been undone."""
        if self.offer.ticked:
            self.offer.renew()
        else:
            self._withdraw()

    def _withdraw(self) -> None:
        if self.offer.rules:
            self.offer.look_for(())
