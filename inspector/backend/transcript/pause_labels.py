"""The labels that aligners and annotation programs put where nothing is said."""

# In both letter cases, but not as "Sil" or "Sp", which a person wrote.
_LABELS = (
    *("sp", "sil"),  # HTK, Kaldi, and the aligners built on them
    *("<sil>", "[sil]", "{sil}", "!sil", "<sp>", "{sl}", "<eps>", "<silence>", "<pause>", "{pause}"),
    *("<p:>", "<p>"),  # MAUS and DoReCo
    *("_", "#"),  # EasyAlign and SPPAS
    *("{b_trans}", "{e_trans}"),  # Buckeye
    "%ignore%",  # SayMore
)
_PAUSES = {*_LABELS} | {label.upper() for label in _LABELS}


def is_pause(label: str) -> bool:
    """Whether a whole label marks a pause. The same letters in running text are a word."""
    return label.strip() in _PAUSES
