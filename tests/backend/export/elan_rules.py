"""ELAN's rules for an EAF, checked on the XML alone, and the annotations of one in a form that can be compared."""

from collections import defaultdict
from itertools import pairwise
from xml.etree import ElementTree

SLOTS = ("TIME_SLOT_REF1", "TIME_SLOT_REF2")


def slot_times(root):
    return {each.get("TIME_SLOT_ID"): each.get("TIME_VALUE") for each in root.iter("TIME_SLOT")}


def annotations(path):
    """By id: the tier, the text, and the times or else the parent and the previous annotation."""
    root = ElementTree.parse(path).getroot()
    times = slot_times(root)
    found = {}
    for tier in root.iter("TIER"):
        for each in tier.iterfind("ANNOTATION/*"):
            place = (each.get("ANNOTATION_REF"), each.get("PREVIOUS_ANNOTATION"))
            if each.tag == "ALIGNABLE_ANNOTATION":
                place = tuple(times[each.get(key)] and int(times[each.get(key)]) for key in SLOTS)
            found[each.get("ANNOTATION_ID")] = (tier.get("TIER_ID"), each.findtext("ANNOTATION_VALUE"), *place)
    return found


def declarations(path):
    """All but the annotations, their times and the header."""
    root = ElementTree.parse(path).getroot()
    rest = [each for top in root if top.tag not in ("HEADER", "TIME_ORDER", "TIER") for each in top.iter()]
    return [(each.tag, each.attrib, (each.text or "").strip()) for each in [*root.findall("TIER"), *rest]]


def check(path):
    root = ElementTree.parse(path).getroot()
    times = slot_times(root)
    ids = [each.get("ANNOTATION_ID") for each in root.iterfind("TIER/ANNOTATION/*")]
    assert len(set(ids)) == len(ids)
    assert len(times) == len(root.findall("TIME_ORDER/*"))
    constraints = {each.get("LINGUISTIC_TYPE_ID"): each.get("CONSTRAINTS") for each in root.iter("LINGUISTIC_TYPE")}
    tiers = {tier.get("TIER_ID"): tier.findall("ANNOTATION/*") for tier in root.iter("TIER")}
    assert len(tiers) == len(root.findall("TIER"))
    for tier in root.iter("TIER"):
        own = tiers[tier.get("TIER_ID")]
        constraint = constraints.get(tier.get("LINGUISTIC_TYPE_REF"), _by_content(tier))
        parents = tiers[tier.get("PARENT_REF")] if constraint else []
        if constraint in ("Symbolic_Association", "Symbolic_Subdivision"):
            _check_references(own, parents, is_one_to_one=constraint == "Symbolic_Association")
            continue
        spans = _spans(own, times)
        assert all(start < end for start, end in spans)
        assert all(before[1] <= after[0] for before, after in pairwise(spans))
        if constraint == "Time_Subdivision":
            _check_chains(own, parents)
        elif constraint:
            around = _spans(parents, times)
            assert all(any(first <= start and end <= last for first, last in around) for start, end in spans)


def _spans(own, times):
    stated = ([times[each.attrib[key]] for key in SLOTS] for each in own)
    return sorted((int(start), int(end)) for start, end in stated if start and end)


def _check_references(own, parents, is_one_to_one):
    siblings = defaultdict(list)
    for each in own:
        siblings[each.attrib["ANNOTATION_REF"]].append(each)
    assert set(siblings) <= {each.get("ANNOTATION_ID") for each in parents}
    for group in siblings.values():
        assert len(group) == 1 or not is_one_to_one
        before = [None, *(each.get("ANNOTATION_ID") for each in group[:-1])]
        assert [each.get("PREVIOUS_ANNOTATION") for each in group] == before


def _check_chains(own, parents):
    following = {each.get(SLOTS[0]): each.get(SLOTS[1]) for each in own}
    assert len(following) == len(own)
    for parent in parents:
        slot = parent.get(SLOTS[0])
        if slot in following:
            while slot != parent.get(SLOTS[1]):
                slot = following.pop(slot)
    assert not following


def _by_content(tier):
    """The loosest constraint that suits a tier whose type the file does not declare."""
    if tier.get("PARENT_REF") is None:
        return None
    return "Included_In" if tier.find("*/ALIGNABLE_ANNOTATION") is not None else "Symbolic_Subdivision"
