"""Which id is the blank, that a CTC model writes in the frames between its pieces."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.tokenizer.base import TEXT_KINDS, Tokenizer

_NAMES = ("<blk>", "<blank>", "<ctc_blank>", "[blank]", "<b>", "<eps>", "<epsilon>")
_LEAST_SHARE = 0.2  # of the frames, for an id that nothing but its use marks as the blank


def named_blank(tokenizer: Tokenizer) -> int | None:
    """The piece that is called the blank or, in a vocabulary of transformers' CTC class, the padding."""
    if (stated := tokenizer.special_ids.get("blank")) is not None:
        return stated
    for name in _NAMES:
        id = tokenizer.piece_to_id(name)
        if id is not None and tokenizer.id_to_piece(id) == name and (name != "<b>" or id == 0):
            return id
    return tokenizer.special_ids.get("pad") if tokenizer.is_ctc else None


def find_blank(tokenizer: Tokenizer, ids: NDArray[Any], width: int | None = None) -> int | None:
    """The blank among the best ids of some frames, or None if they are not those of a CTC model.

    Toolkits differ: NeMo's comes after the last piece, transformers uses the padding, and fairseq and SpeechBrain
    the first id, whatever it is called. `width` is that of the logits, if the ids come from any.
    """
    named = named_blank(tokenizer)
    # A transducer's ids start with blanks, and are no frames.
    if named is not None and ((ids == named).any() if width else _share_inside(ids, named)):
        return named
    size = tokenizer.total_size
    candidates = [size, tokenizer.special_ids.get("pad"), tokenizer.special_ids.get("blank")]
    if width is None:  # among bare ids, the unknown token may simply be common
        candidates = [id for id in candidates if id not in tokenizer.unknown_ids]
    else:
        candidates += [width - 1] if width > size else []
        candidates += [0] if tokenizer.piece_kind(0) not in TEXT_KINDS or 0 in tokenizer.unknown_ids else []
    shares = {id: _share_inside(ids, id) for id in candidates if id is not None}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= _LEAST_SHARE:
        return best
    if width == size + 1 and (ids == size).any():
        return size
    return named if tokenizer.is_ctc else None


def are_upside_down(tokenizer: Tokenizer, best: NDArray[Any], worst: NDArray[Any], blank: int | None) -> bool:
    """Whether scores look negated: the piece that is called the blank is never a frame's best, and often its worst.

    That is so for fairseq's padding too, but there another `blank` stands between pieces of text.
    """
    named = named_blank(tokenizer)
    if named is None or not len(best) or (best == named).any() or (worst == named).mean() < _LEAST_SHARE:
        return False
    spells_text = any(tokenizer.piece_kind(id) in TEXT_KINDS for id in np.unique(best).tolist() if id != blank)
    return blank in (None, named) or not spells_text


def _share_inside(ids: NDArray[Any], id: int) -> float:
    """How common an id is between the first and the last of the others. Padding stands only outside them."""
    others = np.flatnonzero(ids != id)
    return 1 - len(others) / int(others[-1] - others[0] + 1) if len(others) else 0
