"""Small files that can be read in more than one way."""

import shutil

from tests.support import DATA

PAID = "he paid 1.50 2.50 then\nshe paid 3.50 4.50 more\n"  # plain text, or CTM
SPOKEN = ["the river rose", "which year"]
TRANSLATED = ["le fleuve monta", "quelle année"]


def story(translation="ft"):
    """An EAF in which Ana and Ben each have a tier of speech, `tx`, and its translation."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{at}" TIME_VALUE="{at}000"/>' for at in range(4))
    tiers = ""
    for at, speaker in enumerate(["Ana", "Ben"]):
        tiers += (
            f'<TIER LINGUISTIC_TYPE_REF="said" PARTICIPANT="{speaker}" TIER_ID="tx@{speaker}"><ANNOTATION>'
            f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="a{at}" TIME_SLOT_REF1="t{2 * at}" TIME_SLOT_REF2="t{2 * at + 1}">'
            f"<ANNOTATION_VALUE>{SPOKEN[at]}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>"
            f'<TIER LINGUISTIC_TYPE_REF="free &amp; easy" PARENT_REF="tx@{speaker}" PARTICIPANT="{speaker}" '
            f'TIER_ID="{translation}@{speaker}"><ANNOTATION>'
            f'<REF_ANNOTATION ANNOTATION_ID="b{at}" ANNOTATION_REF="a{at}">'
            f"<ANNOTATION_VALUE>{TRANSLATED[at]}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>"
        )
    types = (
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="said" TIME_ALIGNABLE="true"/>'
        '<LINGUISTIC_TYPE CONSTRAINTS="Symbolic_Association" LINGUISTIC_TYPE_ID="free &amp; easy"/>'
    )
    return f"<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>{slots}</TIME_ORDER>{tiers}{types}</ANNOTATION_DOCUMENT>"


def story_with_sounds():
    """The story with a further tier, `sounds`, that is neither speech nor notes."""
    sounds = (
        '<TIER LINGUISTIC_TYPE_REF="said" TIER_ID="sounds"><ANNOTATION>'
        '<ALIGNABLE_ANNOTATION ANNOTATION_ID="c0" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">'
        "<ANNOTATION_VALUE>a river</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>"
    )
    return story().replace("<LINGUISTIC_TYPE ", sounds + "<LINGUISTIC_TYPE ", 1)


def corrected_earlier(folder, name):
    """A source whose first segment the first release corrected to “Ñuqa corrected”."""
    folder.mkdir(exist_ok=True)
    for path in (DATA / "earlier-readings").glob(name.partition(".")[0] + ".*"):
        shutil.copyfile(path, folder / path.name)
    return folder / name
