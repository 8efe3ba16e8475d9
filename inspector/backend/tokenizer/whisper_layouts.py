"""Where the three generations of Whisper keep their special ids. This much is known with no tokenizer at hand."""

from dataclasses import dataclass

# In the order of their ids. Cantonese, the last, came with large-v3.
LANGUAGES = tuple(
    """
    en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur hr bg lt la mi ml cy
    sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si km sn yo so af oc ka be tg sd gu am yi lo
    uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha ba jw su yue
    """.split()  # noqa: SIM905
)
NAMED_TOKENS = {
    "sot": "<|startoftranscript|>",
    "eot": "<|endoftext|>",
    "transcribe": "<|transcribe|>",
    "translate": "<|translate|>",
    "sot_lm": "<|startoflm|>",
    "sot_prev": "<|startofprev|>",
    "no_timestamps": "<|notimestamps|>",
}
STEP_S = 0.02
WINDOW_STEPS = 1500
WINDOW_S = WINDOW_STEPS * STEP_S


@dataclass(frozen=True)
class Layout:
    title: str
    hub_name: str
    eot: int
    timestamp_begin: int

    @property
    def size(self) -> int:
        return self.timestamp_begin + WINDOW_STEPS + 1

    @property
    def sot(self) -> int:
        return self.eot + 1

    @property
    def sot_prev(self) -> int:
        return self.timestamp_begin - 3

    @property
    def no_timestamps(self) -> int:
        return self.timestamp_begin - 1

    @property
    def tasks(self) -> tuple[int, int]:
        """Translate and transcribe."""
        return self.timestamp_begin - 6, self.timestamp_begin - 5

    def language(self, id: int) -> str | None:
        return LANGUAGES[id - self.sot - 1] if self.sot < id < self.tasks[0] else None

    def control_piece(self, id: int) -> str:
        """The spelling of an id from end-of-text up."""
        if id >= self.timestamp_begin:
            return timestamp_piece(id - self.timestamp_begin)
        last = ("translate", "transcribe", "startoflm", "startofprev", "nospeech", "notimestamps")
        name = {self.eot: "endoftext", self.sot: "startoftranscript"}.get(id) or self.language(id)
        return f"<|{name or last[id - self.tasks[0]]}|>"


ENGLISH = Layout("English-only", "openai/whisper-tiny.en", 50256, 50363)
MULTILINGUAL = Layout("multilingual", "openai/whisper-tiny", 50257, 50364)
V3 = Layout("large-v3", "openai/whisper-large-v3-turbo", 50257, 50365)
LAYOUTS = (ENGLISH, MULTILINGUAL, V3)


def timestamp_piece(steps: int) -> str:
    return f"<|{steps // 50}.{steps % 50 * 2:02}|>"
