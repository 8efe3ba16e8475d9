"""XML from a stranger, parsed without expanding or fetching anything."""

import re
from itertools import chain
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_DEPTH, MAX_ROWS, check_count, too_deep
from inspector.backend.formats.source_file import SourceFile

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PROLOGUE = re.compile(r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+")
_OPENING = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)")


def root_name(source: SourceFile) -> str | None:
    """The name of the outermost element, or None if the file does not start as XML does."""
    opening = _OPENING.match(source.head, len(_prologue(source.head)))
    return opening[1] if opening else None


def parse_xml(source: SourceFile) -> Element:
    """The outermost element, with no namespace in any tag. A document type is passed over unread."""
    prologue = _prologue(source.text)
    if "<!ENTITY" in prologue:
        raise _defines_entities(source)
    check_count(source.text.count("<") - source.text.count("</"), "elements", source.name, MAX_ROWS)
    line_ends = "\n" * prologue.count("\n")  # so that an error names the right line
    try:
        root: Element = ElementTree.fromstring(line_ends + source.text[len(prologue) :], forbid_dtd=True)
    except ParseError as error:
        raise InspectorError(
            f"{source.name} is damaged or cut off: {error}. Save it again in the program that made it."
        ) from None
    except DefusedXmlException:
        raise _defines_entities(source) from None
    if is_too_deep(root):
        raise too_deep(source.name)
    for element in root.iter():
        if element.tag.startswith("{"):
            element.tag = element.tag.rpartition("}")[2]
    return root


def is_too_deep(root: Element) -> bool:
    """Whether elements nest past the limit. The parser takes any depth, but a writer recurses."""
    level = [root]
    for _ in range(MAX_DEPTH):
        level = list(chain.from_iterable(level))
    return bool(level)


def text_of(element: Element | None) -> str:
    """All the text inside an element, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _prologue(text: str) -> str:
    """The declaration, comments and document type that stand before the first element."""
    match = _PROLOGUE.match(text)
    return match[0] if match else ""


def _defines_entities(source: SourceFile) -> InspectorError:
    return InspectorError(f"{source.name} defines XML entities, which we never expand. Write out the text instead.")
