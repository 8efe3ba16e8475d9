"""Where the three generations of Whisper keep their special ids. This much is known with no tokenizer at hand."""

from dataclasses import dataclass

# In the order of their ids. Cantonese, the last, came with large-v3.
LANGUAGE_NAMES = {
    "en": "English", "zh": "Chinese", "de": "German", "es": "Spanish", "ru": "Russian", "ko": "Korean", "fr": "French",
    "ja": "Japanese", "pt": "Portuguese", "tr": "Turkish", "pl": "Polish", "ca": "Catalan", "nl": "Dutch",
    "ar": "Arabic", "sv": "Swedish", "it": "Italian", "id": "Indonesian", "hi": "Hindi", "fi": "Finnish",
    "vi": "Vietnamese", "he": "Hebrew", "uk": "Ukrainian", "el": "Greek", "ms": "Malay", "cs": "Czech",
    "ro": "Romanian", "da": "Danish", "hu": "Hungarian", "ta": "Tamil", "no": "Norwegian", "th": "Thai", "ur": "Urdu",
    "hr": "Croatian", "bg": "Bulgarian", "lt": "Lithuanian", "la": "Latin", "mi": "Maori", "ml": "Malayalam",
    "cy": "Welsh", "sk": "Slovak", "te": "Telugu", "fa": "Persian", "lv": "Latvian", "bn": "Bengali", "sr": "Serbian",
    "az": "Azerbaijani", "sl": "Slovenian", "kn": "Kannada", "et": "Estonian", "mk": "Macedonian", "br": "Breton",
    "eu": "Basque", "is": "Icelandic", "hy": "Armenian", "ne": "Nepali", "mn": "Mongolian", "bs": "Bosnian",
    "kk": "Kazakh", "sq": "Albanian", "sw": "Swahili", "gl": "Galician", "mr": "Marathi", "pa": "Punjabi",
    "si": "Sinhala", "km": "Khmer", "sn": "Shona", "yo": "Yoruba", "so": "Somali", "af": "Afrikaans", "oc": "Occitan",
    "ka": "Georgian", "be": "Belarusian", "tg": "Tajik", "sd": "Sindhi", "gu": "Gujarati", "am": "Amharic",
    "yi": "Yiddish", "lo": "Lao", "uz": "Uzbek", "fo": "Faroese", "ht": "Haitian Creole", "ps": "Pashto",
    "tk": "Turkmen", "nn": "Nynorsk", "mt": "Maltese", "sa": "Sanskrit", "lb": "Luxembourgish", "my": "Myanmar",
    "bo": "Tibetan", "tl": "Tagalog", "mg": "Malagasy", "as": "Assamese", "tt": "Tatar", "haw": "Hawaiian",
    "ln": "Lingala", "ha": "Hausa", "ba": "Bashkir", "jw": "Javanese", "su": "Sundanese", "yue": "Cantonese",
}  # fmt: skip
LANGUAGES = tuple(LANGUAGE_NAMES)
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


def language_code(language: str) -> str:
    """Engines write either `ja` or `japanese`."""
    return next((code for code, name in LANGUAGE_NAMES.items() if name.lower() == language.lower()), language)
