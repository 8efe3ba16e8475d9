"""The names by which views ask for a command or a submenu."""

from enum import StrEnum, auto


class CommandId(StrEnum):
    """A command. A user's own keys are saved under its name in lower case, so a renamed member must keep that value."""

    # File
    OPEN = auto()
    OPEN_FOLDER = auto()
    DEMO = auto()
    SAVE = auto()
    SAVE_ELSEWHERE = auto()
    MERGE_FILE = auto()
    EXPORT = auto()
    EXPORT_CORPUS = auto()
    EXPORT_DATASET = auto()
    CORPUS_SETTINGS = auto()
    FIGURE = auto()
    CLOSE = auto()
    QUIT = auto()

    # Edit
    UNDO = auto()
    REDO = auto()
    FIND = auto()
    FIND_NEXT = auto()
    FIND_PREVIOUS = auto()
    REPLACE = auto()
    TO_ENCODE = auto()
    TO_VOCABULARY = auto()
    AUTHOR = auto()

    # Correct
    TYPE = auto()
    LETTERS = auto()
    COMPLETE = auto()
    OTHER_READINGS = auto()
    TIME_SELECTION = auto()
    TIME_ALL = auto()
    PROPOSE = auto()
    CHOOSE_MODEL = auto()
    OFFER_WORDS = auto()
    INSERT = auto()
    SPLIT = auto()
    MERGE = auto()
    DELETE = auto()
    REVERT = auto()
    START_EARLIER = auto()
    START_LATER = auto()
    END_EARLIER = auto()
    END_LATER = auto()
    START_HERE = auto()
    END_HERE = auto()
    CHECK_NEXT = auto()
    CHECKED = auto()
    DOUBTFUL = auto()
    SPEAKER = auto()
    RENAME_SPEAKER = auto()
    APPLY_TURNS = auto()
    ADD_TIER = auto()

    # View
    PAGE_REVIEW = auto()
    PAGE_CORPUS = auto()
    PAGE_COMPARE = auto()
    PAGE_ENCODE = auto()
    PAGE_VOCABULARY = auto()
    PAGE_FIT = auto()
    ZOOM_IN = auto()
    ZOOM_OUT = auto()
    ZOOM_SELECTION = auto()
    ZOOM_ALL = auto()
    ARRANGEMENT = auto()
    LANES = auto()
    WAVEFORM = auto()
    SPECTROGRAM = auto()
    PITCH = auto()
    SPECTROGRAM_SETTINGS = auto()
    HEAT_MAP = auto()
    VIDEO = auto()
    LARGER_TEXT = auto()
    SMALLER_TEXT = auto()
    FONT = auto()

    # Go
    PREVIOUS = auto()
    NEXT = auto()
    UP = auto()
    DOWN = auto()
    NEXT_UNSURE = auto()
    PREVIOUS_UNSURE = auto()
    NEXT_UNCHECKED = auto()
    NEXT_DOUBTFUL = auto()
    GO_TO = auto()
    NEXT_FILE = auto()
    PREVIOUS_FILE = auto()
    NOTICE = auto()
    NEXT_PANE = auto()

    # Findings
    NEXT_FINDING = auto()
    PREVIOUS_FINDING = auto()
    FIX_FINDING = auto()
    DISMISS_FINDING = auto()
    KEEP_MINE = auto()
    KEEP_THEIRS = auto()
    PLAN = auto()
    END_PLAN = auto()
    SAMPLE = auto()
    FINDING_SETTINGS = auto()
    REPORT = auto()

    # Playback
    PLAY = auto()
    STOP = auto()
    PLAY_SELECTION = auto()
    PLAY_CONTEXT = auto()
    PLAY_SEGMENT = auto()
    BACK = auto()
    FORWARD = auto()
    LOOP = auto()
    SLOWER = auto()
    FASTER = auto()
    CHOOSE_RECORDING = auto()
    SAVE_CLIP = auto()
    OPEN_IN_PRAAT = auto()

    # Tokenizer
    TOKENIZER_FILE = auto()
    TOKENIZER_FOLDER = auto()
    TOKENIZER_NAME = auto()
    TOKENIZER_SAVE = auto()
    TOKENIZER_REMOVE = auto()

    # Help
    MANUAL = auto()
    KEYS = auto()
    ABOUT = auto()


class SubmenuId(StrEnum):
    """A submenu whose entries a view fills in."""

    RECENT = auto()
    READ_AS = auto()
    RENAME_TIER = auto()
    REMOVE_TIER = auto()
    THEME = auto()
    CHANNEL = auto()
    RECENT_TOKENIZERS = auto()


WAYS_TO_ADD_A_TOKENIZER = (CommandId.TOKENIZER_FILE, CommandId.TOKENIZER_FOLDER, CommandId.TOKENIZER_NAME)
