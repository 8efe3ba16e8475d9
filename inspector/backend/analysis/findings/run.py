"""Running every check on a transcript."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from inspector.backend.analysis.findings.checks import (
    failed,
    invented,
    loops,
    missing,
    spelling,
    stock_phrases,
    times,
    tokens,
    words,
)
from inspector.backend.analysis.findings.dismissals import not_dismissed
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.model import Finding, rank
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.audio.find_recording import origin_us, recording_named
from inspector.backend.audio.speech import Speech, find_speech
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.transcript.model import Transcript

RULES = 4  # another number once the same files would give other findings, so that no cached count is used

# The order matters. One fault often meets several checks: a loop over silence is also text over no speech, is too fast,
# and is full of unsure words. So a check that knows the cause calls `Evidence.explain` on its words, and later checks
# leave those alone. Hence causes come first, the most particular at the top, and mere symptoms last. `no_text` also
# needs the loops' times, or it would list the speech under a loop again as skipped.
#
# A kind that is switched off explains nothing, so its words may then be listed by a later check.
CHECKS: dict[str, Callable[[Evidence], Iterable[Finding]]] = {
    "loop": loops.loops,
    "no_speech": invented.text_over_no_speech,
    "stock_phrase": stock_phrases.stock_phrases,
    "too_fast": invented.impossible_rates,
    "no_text": missing.speech_with_no_text,
    "failed_decoding": failed.failed_decodings,
    "gap": missing.long_gaps,
    "mistimed": times.timed_over_silence,
    "bad_time": times.impossible_times,
    "broken_character": tokens.broken_characters,
    "unknown_token": tokens.unknown_tokens,
    "token_mismatch": tokens.token_mismatches,
    "unsure": words.unsure_words,
    "script_change": words.script_changes,
    "spelling": spelling.old_spellings,
    "alphabet": words.outside_alphabet,
    "word_list": words.outside_word_list,
}


def check_transcript(
    transcript: Transcript,
    audio: PathLike | None = None,
    *,
    skip: Iterable[str] = (),
    alphabet: Iterable[str] = "",
    word_list: Iterable[str] = "",
) -> list[Finding]:
    """The findings in a transcript: what is probably wrong, worst first, less what a review file has dismissed.

    With `audio`, the text is also set against the speech in that recording. Where the transcript covers several
    recordings, it is used for the one with its name. `skip` names kinds to leave out. `alphabet` and `word_list` are
    lists, or texts with spaces between their items.

        transcript = open_transcript("talk.json")
        for finding in check_transcript(transcript, audio="talk.wav", skip=["unsure"]):
            print(finding.severity, finding.start, finding.reason)
    """
    if not isinstance(transcript, Transcript):
        raise InspectorError("check_transcript takes a transcript. Read the file with open_transcript first.")
    settings = CheckSettings.of(skip, alphabet, word_list)
    speech = speech_for(transcript, Path(audio)) if audio else {}
    return findings_in(transcript, speech, settings)


def findings_in(
    transcript: Transcript, speech: Mapping[int, Speech], settings: CheckSettings, others: Iterable[Finding] = ()
) -> list[Finding]:
    """The findings of every check that is switched on, worst first.

    `speech` is by the number of the recording. `others` were found elsewhere, such as by comparing two transcripts.
    """
    return findings_from(Evidence(transcript, speech, settings), others)


def findings_from(evidence: Evidence, others: Iterable[Finding] = ()) -> list[Finding]:
    """As `findings_in`, from evidence that no check has seen yet."""
    settings = evidence.settings
    found: list[Finding] = []
    for kind, check in CHECKS.items():
        if kind not in settings.skip:
            found += check(evidence)
    found += (each for each in others if each.kind not in settings.skip)
    found = failed.without_symptoms(evidence, found)
    return sorted(not_dismissed(evidence.transcript, found), key=rank)


def speech_for(transcript: Transcript, audio: Path) -> dict[int, Speech]:
    """The speech in a recording, under that recording's number in the transcript."""
    return {recording_named(transcript, audio): find_speech(audio, origin_us(transcript, audio))}
