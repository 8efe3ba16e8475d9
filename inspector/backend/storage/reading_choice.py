"""The user's choice of how a file is read: its format, its tiers of speech and its encoding."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from inspector.backend.storage.review_file.schema import Origin


@dataclass(frozen=True)
class ReadingChoice:
    """None leaves a matter to a choice that is wider or earlier. An empty value says that it is to be worked out."""

    format: str | None = None
    tier: tuple[str, ...] | None = None
    encoding: str | None = None
    shared_format: str | None = None  # named for many files, so those that plainly have another keep theirs
    edition: int | None = None  # of the readers: corrections to what earlier ones made of the file are set aside

    @classmethod
    def of(
        cls, format: str | None = None, tier: str | Iterable[str] | None = None, encoding: str | None = None
    ) -> "ReadingChoice":
        """From the arguments of a function or a command, where an empty one is no choice."""
        tiers = (tier,) if isinstance(tier, str) else tuple(tier or ())
        name = format.strip().lower() if format else None
        return cls(name, tiers or None, encoding or None)

    @classmethod
    def recorded_in(cls, origin: Origin) -> "ReadingChoice":
        """The one that a review file's text was read with. It leaves nothing to other choices."""
        return cls.of(origin.format, origin.tier, origin.encoding).over(WORKED_OUT)

    def __bool__(self) -> bool:
        return self != NO_CHOICE

    def over(self, other: "ReadingChoice") -> "ReadingChoice":
        """This one, with what it leaves open taken from the other."""
        return replace(other, **{name: value for name, value in asdict(self).items() if value is not None})

    def stated(self) -> "ReadingChoice":
        """Only the matters that are named and not worked out. The next choice for the same file builds on them."""
        return ReadingChoice.of(self.format, self.tier, self.encoding)

    def for_many(self) -> "ReadingChoice":
        """The same for a folder, whose files may be of several kinds."""
        return self if self.format is None else replace(self, format=None, shared_format=self.format)


NO_CHOICE = ReadingChoice()
WORKED_OUT = ReadingChoice("", (), "")
