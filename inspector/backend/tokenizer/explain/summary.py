"""What the window knows about a tokenizer that a worker holds."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from inspector.backend.base import bundled
from inspector.backend.text.characters import visible
from inspector.backend.text.facts import Fact
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.tokenizer.options import Option
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS, MULTILINGUAL, WINDOW_STEPS

SUGGESTED_NAMES = (
    MULTILINGUAL.hub_name,
    *(layout.hub_name for layout in LAYOUTS if layout is not MULTILINGUAL),
    "facebook/wav2vec2-base-960h",
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-multilingual-cased",
)


@dataclass(frozen=True)
class TokenizerSummary:
    spec: TokenizerSpec
    name: str
    family: str
    title: str
    reason: str
    option_specs: tuple[Option, ...]
    options: dict[str, Any]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    facts: tuple[Fact, ...]
    is_sampling: bool

    @property
    def spaces_added_tokens(self) -> bool:
        """Whether `spaces_between_special_tokens` means anything in this family."""
        return "sp_model_kwargs" in self.options and "additional_special_tokens" in self.options

    @property
    def label(self) -> str:
        return f"{self.name} · {self.title}"


def summarise_default() -> TokenizerSummary:
    """Whisper's tokenizer if it is on this computer, and otherwise the sample."""
    from inspector.backend.tokenizer.hub.cache import cached_folder  # slow to import

    cached = cached_folder(MULTILINGUAL.hub_name)
    return summarise(TokenizerSpec(MULTILINGUAL.hub_name if cached else str(bundled.SAMPLE_TOKENIZER)))


def summarise(spec: TokenizerSpec) -> TokenizerSummary:
    tokenizer = spec.load()
    name = tokenizer.name
    title = tokenizer.title
    warnings = tuple(tokenizer.warnings)
    if Path(spec.source) == bundled.SAMPLE_TOKENIZER:
        name = "Sample tokenizer"
        title = "not a real model's"
        warnings = (
            "This is a small sample with a made-up vocabulary. It does not cut text as Whisper does.",
            *warnings,
        )
    elif layout := next(
        (each for each in LAYOUTS if each.timestamp_begin == getattr(tokenizer, "timestamp_begin", 0)), None
    ):
        title = f"{title} {layout.title}"
    named = [(role, id) for role, id in tokenizer.special_ids.items() if id is not None]
    sizes: tuple[Fact, ...] = (
        Fact("Family", tokenizer.title, f"Chosen because {tokenizer.reason}."),
        Fact("Base pieces", f"{tokenizer.vocab_size:,}"),
        Fact("With added", f"{tokenizer.total_size:,}"),
    )
    if getattr(tokenizer, "timestamp_begin", 0) >= tokenizer.total_size:
        sizes += (Fact("Timestamps", f"{WINDOW_STEPS + 1:,} more, not in the file"),)
    specials = tuple(Fact(role, f"{id}  {visible(tokenizer.id_to_piece(id) or '')}", link=id) for role, id in named)
    return TokenizerSummary(
        replace(spec, source=tokenizer.files.source).stamped(),
        name,
        tokenizer.family,
        title,
        tokenizer.reason,
        tuple(tokenizer.option_specs.values()),
        tokenizer.options,
        tuple(tokenizer.notes),
        warnings,
        (Fact("Tokenizer", parts=sizes), Fact("Named special ids", parts=specials)),
        tokenizer.is_sampling,
    )
