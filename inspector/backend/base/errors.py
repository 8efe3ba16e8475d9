"""The errors that a user can cause and mend."""


class InspectorError(Exception):
    """Something a user can put right. The message names the file, the cause and what to do."""


class EncodingNeededError(InspectorError):
    """A file's bytes are not text in the encoding that was tried, so the user must name another."""


class FormatNeededError(InspectorError):
    """A file may be in more than one format, so the user must name one. `candidates` are their names."""

    def __init__(self, message: str, candidates: tuple[str, ...]) -> None:
        super().__init__(message, candidates)
        self.candidates = candidates

    def __str__(self) -> str:
        return str(self.args[0])


class OverwriteNeededError(InspectorError):
    """Writing would replace a file, which the user must first allow."""


class SpeakerTurnsError(InspectorError):
    """A file that was opened as a transcript holds speaker turns, which can only be applied to one."""


class TokenizerNeededError(InspectorError):
    """A file holds only ids, and does not show which tokenizer they belong to."""


class TokenizerUnavailableError(InspectorError):
    """A named tokenizer is not on this computer and could not be fetched."""


class TokenizerDamagedError(InspectorError):
    """One of a tokenizer's files cannot be parsed."""


class TokenizerIncompleteError(InspectorError):
    """A tokenizer lacks a file that its family needs."""


class TokenizerForeignError(InspectorError):
    """One of a tokenizer's files is not what its name promises, though it may be sound."""


class OptionNeededError(InspectorError):
    """A tokenizer cannot load until the user picks a value for one of its options."""

    def __init__(self, message: str, option: str, choices: tuple[str, ...]) -> None:
        super().__init__(message, option, choices)
        self.option = option
        self.choices = choices

    def __str__(self) -> str:
        return str(self.args[0])


class FamilyNeededError(OptionNeededError):
    """A tokenizer's files do not say which family they are of, so the user must name one."""


class ModelNotHereError(InspectorError):
    """A named model is not on this computer, and the user has not asked to fetch it."""
