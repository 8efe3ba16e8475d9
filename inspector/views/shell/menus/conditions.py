"""When commands can be used."""

from PySide6.QtCore import SignalInstance

from inspector.backend.export.to_praat import find_praat
from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.session import Session


def signals(session: Session) -> list[SignalInstance]:
    """The signals after which a command's `enabled` or `checked` may give another answer."""
    return [
        session.navigation.changed,
        session.notices.changed,
        session.review.opened,
        session.review.selection_changed,  # follows every edit too
        session.sound.changed,
        session.sound.waveform.visibility_changed,
        session.sound.spectrogram.visibility_changed,
        session.sound.pitch.visibility_changed,
        session.heat_map.visibility_changed,
        session.video.changed,
        session.player.changed,
        session.findings.current_changed,
        session.corpus.table.listed,
        session.planner.began,
        session.loaded_tokenizers.changed,
    ]


def has_transcript(session: Session) -> bool:
    return session.review.file is not None


def has_corpus(session: Session) -> bool:
    return session.corpus.table.size() > 0


def is_reviewing(session: Session) -> bool:
    """A transcript is open and in view. The other pages need the keys of its commands for themselves."""
    return has_transcript(session) and session.navigation.page == "review"


def can_replace(session: Session) -> bool:
    return is_reviewing(session) or (has_corpus(session) and session.navigation.page == "corpus")


def has_selection(session: Session) -> bool:
    """Segments, words or tokens are selected."""
    return is_reviewing(session) and bool(session.review.selection)


def has_span(session: Session) -> bool:
    """Something on the timeline is selected, if only a stretch of time."""
    return is_reviewing(session) and bool(session.review.span)


def has_segment(session: Session) -> bool:
    """A segment, or a part of one, is selected."""
    return is_reviewing(session) and bool(session.review.related(SEGMENTS))


def has_token(session: Session) -> bool:
    """The selection holds a token that can be looked up in a vocabulary."""
    review = session.review
    return is_reviewing(session) and bool(review.transcript.tokenizer) and review.selected_id() is not None


def has_finding(session: Session) -> bool:
    return is_reviewing(session) and session.findings.row >= 0


def has_conflicts(session: Session) -> bool:
    return is_reviewing(session) and bool(session.conflicts.items)


def can_walk(session: Session) -> bool:
    """On the Corpus page too, if there is a plan for the corpus."""
    return is_reviewing(session) or (session.navigation.page == "corpus" and session.planner.is_for_corpus)


def can_plan(session: Session) -> bool:
    return is_reviewing(session) or (session.navigation.page == "corpus" and has_corpus(session))


def has_plan(session: Session) -> bool:
    return can_plan(session) and session.walk.follows_plan


def can_sample(session: Session) -> bool:
    return has_corpus(session) if session.navigation.page == "corpus" else has_transcript(session)


def can_undo(session: Session) -> bool:
    undo, _ = session.editor.step_names()
    return is_reviewing(session) and bool(undo)


def can_redo(session: Session) -> bool:
    _, redo = session.editor.step_names()
    return is_reviewing(session) and bool(redo)


def can_play(session: Session) -> bool:
    return is_reviewing(session) and session.sound.recording is not None


def can_clip(session: Session) -> bool:
    return is_reviewing(session) and session.sound.can_clip


def can_open_in_praat(session: Session) -> bool:
    return can_clip(session) and find_praat() is not None


def has_tokenizer(session: Session) -> bool:
    return bool(session.loaded_tokenizers.items)


def can_close_tokenizer(session: Session) -> bool:
    """One must stay, and beside a transcript the header does not show the one that would be closed."""
    return len(session.loaded_tokenizers.items) > 1 and not is_reviewing(session)
