"""XML parsing with limits on size and nesting."""

from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_NESTING_DEPTH, MAX_XML_TAGS, check_limit

_TRUNCATION_CODES = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
    )
}


def get_tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def parse_xml(content: bytes) -> Element:
    content = content.lstrip()
    check_limit(content.count(b"<"), MAX_XML_TAGS, "XML tags")
    check_limit(content.count(b"="), 3 * MAX_XML_TAGS, "XML attributes")
    try:
        _refuse_declarations(content)
        root = fromstring(content)
    except (ParseError, expat.ExpatError) as cause:
        problem = "the file is cut off" if cause.code in _TRUNCATION_CODES else "not well-formed XML"
        raise InkError(f"{problem} ({cause})") from None
    except (LookupError, ValueError) as cause:
        raise InkError(f"unusable XML encoding ({cause})") from None
    level, depth = [root], 1
    while level := [child for element in level for child in element]:
        depth += 1
        check_limit(depth, MAX_NESTING_DEPTH, "levels of nesting")
    return root


def _refuse_declarations(content: bytes) -> None:
    """Reject entities and default attributes, which multiply text. They can only precede the root."""

    def handle_doctype(_name: str, _system: str | None, _public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise InkError("XML entities and other declarations in a DOCTYPE are not allowed")

    def stop_at_root(*_: object) -> None:
        raise StopIteration

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler, parser.StartElementHandler = handle_doctype, stop_at_root
    with suppress(StopIteration):
        parser.Parse(content, True)
