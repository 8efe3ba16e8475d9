"""Small TextGrids and EAFs, made from a list of tiers."""

from itertools import count
from xml.sax.saxutils import escape, quoteattr


def at(*texts, start=0, step=4, length=1):
    """Items at a regular pace."""
    return [(start + step * number, start + step * number + length, text) for number, text in enumerate(texts)]


def grid(tiers):
    """A short TextGrid of these items by tier name."""
    end = max(item[1] for items in tiers.values() for item in items)
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, end, "<exists>", len(tiers)]
    for name, items in tiers.items():
        filled = []
        for start, stop, text in [*items, (end, end, "")]:
            filled += [(filled[-1][1] if filled else 0, start, ""), (start, stop, text)]
        filled = [item for item in filled if item[0] < item[1]]
        lines += ['"IntervalTier"', f'"{name}"', 0, end, len(filled)]
        lines += [each for start, stop, text in filled for each in (start, stop, f'"{text}"')]
    return "\n".join(map(str, lines)) + "\n"


def tier(name, items, parent=None, speaker=None, type="default-lt"):
    """An item is a start, an end and a text, or else a text or a list of them for each item of the parent."""
    return name, items, parent, speaker, type


def eaf(*tiers, header=""):
    numbers = count(1)
    slots = []
    ids = {}
    body = []

    def slot(seconds):
        slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(slots)}" TIME_VALUE="{round(seconds * 1000)}"/>')
        return f"ts{len(slots) - 1}"

    def annotation(name, tag, links, text):
        ids.setdefault(name, []).append(f"a{next(numbers)}")
        value = f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>"
        body.append(f'<ANNOTATION><{tag} ANNOTATION_ID="{ids[name][-1]}" {links}>{value}</{tag}></ANNOTATION>')

    for name, items, parent, speaker, type in tiers:
        facts = {"TIER_ID": name, "PARENT_REF": parent, "PARTICIPANT": speaker, "LINGUISTIC_TYPE_REF": type}
        body.append(f"<TIER {' '.join(f'{key}={quoteattr(value)}' for key, value in facts.items() if value)}>")
        for row, item in enumerate(items):
            if isinstance(item, tuple):
                links = f'TIME_SLOT_REF1="{slot(item[0])}" TIME_SLOT_REF2="{slot(item[1])}"'
                annotation(name, "ALIGNABLE_ANNOTATION", links, item[2])
                continue
            for text in [item] if isinstance(item, str) else item:
                annotation(name, "REF_ANNOTATION", f'ANNOTATION_REF="{ids[parent][row]}"', text)
        body.append("</TIER>")
    order = f"<TIME_ORDER>{''.join(slots)}</TIME_ORDER>"
    return f"<ANNOTATION_DOCUMENT><HEADER>{header}</HEADER>{order}{''.join(body)}</ANNOTATION_DOCUMENT>"


ANA = at("the river rose", "before the harvest")
BEN = at("which year", "I remember that", start=2)
WORDS = at("the", "river", "rose", step=0.25, length=0.25) + at(
    "before", "the", "harvest", start=4, step=0.25, length=0.25
)
TOOLBOX = eaf(
    tier("ref@A", at("flood.001", "flood.003"), speaker="Ana", type="ref"),
    tier("ft@A", ["le fleuve a monté", "avant la récolte"], "ref@A", type="translation"),
    tier("tx@A", [text for _, _, text in ANA], "ref@A", type="text"),
    tier("ref@B", at("flood.002", "flood.004", start=2), speaker="Ben", type="ref"),
    tier("ft@B", ["quelle année", "je m'en souviens"], "ref@B", type="translation"),
    tier("tx@B", [text for _, _, text in BEN], "ref@B", type="text"),
)
FLEX = eaf(
    tier("A_phrase-segnum-en", at("1", "2"), speaker="Ana", type="phrase"),
    tier("A_phrase-gls-fr", ["le fleuve a monté", "avant la récolte"], "A_phrase-segnum-en", "Ana", "phrase-item"),
    tier("A_word-txt-qaa", [text.split() for _, _, text in ANA], "A_phrase-segnum-en", "Ana", "word"),
)
TWO_MEDIA = eaf(
    tier("A", [(1, 2, "we plant")]),
    header='<MEDIA_DESCRIPTOR MEDIA_URL="cam.mp4" TIME_ORIGIN="5000"/>'
    '<MEDIA_DESCRIPTOR MEDIA_URL="s.wav" TIME_ORIGIN="1000"/>',
)
